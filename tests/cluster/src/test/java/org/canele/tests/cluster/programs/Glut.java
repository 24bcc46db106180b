package org.canele.tests.cluster.programs;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.canele.CaneleException;
import org.canele.Request;
import org.canele.core.engine.Engine;
import org.canele.core.engine.ServiceLocator;
import org.canele.sendrecv.Channel;

/** Ranks 1 and 2 start sends until one is refused. Only then does rank 0 receive the others. */
public final class Glut {
  private static final int BURST = 1024;
  private static final int DATA = 0;
  private static final int LAST = 1;
  private static final int COUNT = 2;

  private final Channel channel = Channel.open("test");
  private final byte[] message = new byte[200];

  void main() throws InterruptedException {
    if (channel.rank() == 0) {
      receive();
    } else {
      send();
    }
  }

  private void send() throws InterruptedException {
    Engine engine = ServiceLocator.onClassPath().service(Engine.class);
    List<Request> sends = new ArrayList<>();
    channel.receive(0, DATA, message);
    while (refusals(sends).isEmpty()) {
      for (int i = 0; i < BURST; i++) {
        sends.add(channel.startSend(0, DATA, message));
      }
      engine.flush(Duration.ofMinutes(1));
    }
    // Its answer comes after every refusal.
    channel.synchronous().send(0, LAST, message);
    List<CaneleException> refusals = refusals(sends);
    IO.println(refusals.getFirst().reason() + " " + refusals.getFirst().getMessage());
    channel.send(0, COUNT, new int[] {sends.size() - refusals.size()});
  }

  private void receive() throws InterruptedException {
    int[][] counts = new int[channel.size()][1];
    List<Request> posted = new ArrayList<>();
    for (int peer = 1; peer < channel.size(); peer++) {
      posted.add(channel.startReceive(peer, LAST, new byte[message.length]));
      posted.add(channel.startReceive(peer, COUNT, counts[peer]));
      channel.send(peer, DATA, message);
    }
    Request.awaitAll(posted);
    for (int peer = 1; peer < channel.size(); peer++) {
      for (int i = 0; i < counts[peer][0]; i++) {
        channel.receive(peer, DATA, message);
      }
    }
    boolean more = channel.probe(Channel.ANY_SOURCE, DATA, Duration.ZERO).isPresent();
    IO.println(more ? "a refused message came" : "received all that was not refused");
  }

  private static List<CaneleException> refusals(List<Request> sends) {
    return sends.stream().filter(Request::test).flatMap(send -> failureOf(send).stream()).toList();
  }

  private static Optional<CaneleException> failureOf(Request ended) {
    try {
      ended.join();
      return Optional.empty();
    } catch (CaneleException failure) {
      return Optional.of(failure);
    } catch (InterruptedException unexpected) {
      throw new AssertionError(unexpected);
    }
  }
}
