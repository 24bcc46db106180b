package org.canele.drivers.tcp;

import static java.util.stream.Collectors.joining;

import java.io.IOException;
import java.net.Inet6Address;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.NetworkInterface;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import org.canele.core.job.Settings;

/** Where an endpoint listens, and how that is written for its peers. No name is ever resolved. */
final class Addresses {
  static final String INTERFACE_KEY = "canele.tcp.interface";
  static final String PORT_KEY = "canele.tcp.port";

  /** A link-local address means nothing to a peer without the name of its own interface. */
  private static final Comparator<InetAddress> BEST_FIRST =
      Comparator.comparing(InetAddress::isLinkLocalAddress)
          .thenComparing(address -> address instanceof Inet6Address);

  private Addresses() {}

  /** Returns one address for each rail. */
  static List<InetSocketAddress> configured(Settings settings) throws IOException {
    int port = (int) settings.number(PORT_KEY, 0, 0, 65_535);
    Optional<String> choice = settings.text(INTERFACE_KEY);
    if (choice.isEmpty()) {
      return List.of(new InetSocketAddress(InetAddress.getLoopbackAddress(), port));
    }
    List<InetSocketAddress> addresses = new ArrayList<>();
    for (String each : choice.get().split(",", -1)) {
      InetSocketAddress address = new InetSocketAddress(find(each.strip()), port);
      if (addresses.contains(address)) {
        throw new IOException(
            INTERFACE_KEY + " names " + address.getAddress().getHostAddress() + " twice");
      }
      addresses.add(address);
    }
    return addresses;
  }

  private static InetAddress find(String choice) throws IOException {
    NetworkInterface named = NetworkInterface.getByName(choice);
    Optional<InetAddress> found =
        named == null ? ownAddress(choice) : named.inetAddresses().min(BEST_FIRST);
    if (found.isEmpty()) {
      throw new IOException(
          INTERFACE_KEY
              + " has '"
              + choice
              + "', which is neither an address of this machine nor an interface that has one."
              + " The choices are: "
              + choices());
    }
    // Without its scope, which names an interface of this machine and not of the peer's.
    return found.get().isLinkLocalAddress()
        ? found.get()
        : InetAddress.getByAddress(found.get().getAddress());
  }

  private static Optional<InetAddress> ownAddress(String literal) throws IOException {
    try {
      InetAddress address = InetAddress.ofLiteral(literal);
      return address.isLoopbackAddress() || NetworkInterface.getByInetAddress(address) != null
          ? Optional.of(address)
          : Optional.empty();
    } catch (IllegalArgumentException notAnAddress) {
      return Optional.empty();
    }
  }

  private static String choices() throws IOException {
    return NetworkInterface.networkInterfaces()
        .filter(each -> each.inetAddresses().findAny().isPresent())
        .map(
            each ->
                each.inetAddresses()
                    .sorted(BEST_FIRST)
                    .map(InetAddress::getHostAddress)
                    .collect(joining(", ", each.getName() + " (", ")")))
        .collect(joining(", "));
  }

  static String format(InetSocketAddress address) {
    String host = address.getAddress().getHostAddress();
    return (address.getAddress() instanceof Inet6Address ? "[" + host + "]" : host)
        + ":"
        + address.getPort();
  }

  static InetSocketAddress parse(String text) throws IOException {
    int colon = text.lastIndexOf(':');
    try {
      return new InetSocketAddress(
          InetAddress.ofLiteral(text.substring(0, Math.max(colon, 0))),
          Integer.parseInt(text.substring(colon + 1)));
    } catch (IllegalArgumentException malformed) {
      throw new IOException("'" + text + "' is not an IP address with a port", malformed);
    }
  }
}
