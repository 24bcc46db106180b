package org.canele.drivers.verbs;

import static java.util.stream.Collectors.joining;

import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.NetworkInterface;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.canele.core.job.Handshakes;
import org.canele.core.job.Job;

/**
 * The sockets over which an endpoint's rails are set up. Only a peer that has proved the job's
 * secret on one gets a queue pair connected to it.
 */
final class Switchboard {
  private static final String INTERFACE = "canele.verbs.interface";
  private static final Pattern ADDRESS = Pattern.compile(".* via (\\S+) port ([0-9]{1,5})");

  /** Every other rank may dial at once. The system lowers this to its own limit. */
  private static final int BACKLOG = 4096;

  private final Handshakes handshakes;
  private final String purpose;
  private final ServerSocketChannel server;
  private final String address;

  Switchboard(Job job, String purpose) throws IOException {
    this.handshakes = job.handshakes();
    this.purpose = purpose;
    List<InetAddress> own = ownAddresses(job);
    server = ServerSocketChannel.open();
    try {
      server.bind(own.size() == 1 ? new InetSocketAddress(own.getFirst(), 0) : null, BACKLOG);
    } catch (IOException failure) {
      server.close();
      throw failure;
    }
    // Without the scope, which names an interface of this machine and not of the peer's.
    String hosts =
        own.stream()
            .map(each -> each.getHostAddress().replaceFirst("%.*", ""))
            .collect(joining(","));
    address = " via " + hosts + " port " + server.socket().getLocalPort();
  }

  private static List<InetAddress> ownAddresses(Job job) throws IOException {
    Optional<String> choice = job.settings().text(INTERFACE);
    if (choice.isEmpty() && job.localSize() == job.size()) {
      return List.of(InetAddress.getLoopbackAddress());
    }
    List<InetAddress> found = new ArrayList<>();
    List<String> choices = new ArrayList<>();
    for (NetworkInterface each : NetworkInterface.networkInterfaces().toList()) {
      List<InetAddress> usable =
          each.inetAddresses().filter(one -> !one.isLinkLocalAddress()).toList();
      if (each.isUp() && !usable.isEmpty()) {
        choices.add(each.getName());
        if (choice.isEmpty() ? !each.isLoopback() : choice.get().equals(each.getName())) {
          found.addAll(choice.isEmpty() ? usable : List.of(usable.getLast()));
        }
      }
    }
    if (found.isEmpty()) {
      throw new IOException(
          "it needs an IP interface to connect over: set " + INTERFACE + " to one of " + choices);
    }
    return found;
  }

  /** Returns the end of the endpoint's address. */
  String address() {
    return address;
  }

  void serve(Handshakes.Admission admission) {
    handshakes.serve(server, purpose, admission);
  }

  /** Tries the peer's addresses in turn, since some may be dead or lead to another machine. */
  SocketChannel dial(int peer, String peerAddress) throws IOException {
    Matcher parts = ADDRESS.matcher(peerAddress);
    IOException failure = new IOException("'" + peerAddress + "' is no address of this driver");
    for (String host : parts.matches() ? parts.group(1).split(",", -1) : new String[0]) {
      try {
        int port = Integer.parseInt(parts.group(2));
        return handshakes.dial(
            new InetSocketAddress(InetAddress.ofLiteral(host), port), peer, purpose);
      } catch (IOException unreachable) {
        failure = unreachable;
      } catch (IllegalArgumentException malformed) {
        failure.addSuppressed(malformed);
      }
    }
    throw failure;
  }

  void close() {
    try {
      server.close();
    } catch (IOException gone) {
      // The descriptor is released all the same.
    }
  }
}
