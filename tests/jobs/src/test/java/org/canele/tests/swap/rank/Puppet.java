package org.canele.tests.swap.rank;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedReader;
import java.io.PrintWriter;
import java.net.UnixDomainSocketAddress;
import java.nio.channels.Channels;
import java.nio.channels.SocketChannel;
import java.util.HashMap;
import java.util.Map;
import org.canele.sendrecv.Channel;

/**
 * One of two ranks that exchange checked traffic, and answer the test's questions over a socket of
 * their own, which works with every driver gone.
 */
public final class Puppet {
  private final Probe probe = Probe.install();
  private final Channel channel = Channel.open("traffic");
  private final Exchange exchange = new Exchange(channel);
  private final Map<String, Held> held = new HashMap<>();

  void main(String[] args) throws Exception {
    try (SocketChannel test = SocketChannel.open(UnixDomainSocketAddress.of(args[0]))) {
      BufferedReader in = new BufferedReader(Channels.newReader(test, UTF_8));
      PrintWriter out = new PrintWriter(Channels.newWriter(test, UTF_8), true);
      out.println(channel.rank());
      for (String line = in.readLine(); line != null; line = in.readLine()) {
        String[] words = line.split(" ", 2);
        out.println(answer(words[0], words[1]).toString().replace('\n', '\t'));
      }
    }
    exchange.finish();
  }

  private Object answer(String question, String subject) throws Exception {
    switch (question) {
      case "rounds" -> {
        return exchange.rounds();
      }
      case "calls" -> {
        return probe.calls(subject);
      }
      case "loaders" -> {
        return probe.loaders();
      }
      case "keep-loader" -> probe.keepLoader();
      case "load" -> {
        return probe.loadWithKept(subject);
      }
      case "resources" -> {
        return Resources.measure().toText();
      }
      case "gogo" -> {
        return Gogo.execute(subject);
      }
      case "throw" -> probe.throwAt(subject, () -> new IllegalStateException("on purpose"));
      case "unlink" -> probe.throwAt(subject, () -> new NoClassDefFoundError("on purpose"));
      case "mend" -> probe.mend();
      case "begin" -> {
        held.put(subject, Interface.valueOf(subject).newHeld());
        held.get(subject).begin(channel.rank());
      }
      case "finish" -> held.remove(subject).finish(channel.rank());
      default -> throw new IllegalArgumentException(question);
    }
    return "done";
  }
}
