package org.canele.tests.container;

import java.io.IOException;
import java.net.BindException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.ThreadLocalRandom;

/** The configurations of a job of two on loopback. */
final class Pair {
  private final String secret = UUID.randomUUID().toString();
  private final List<Integer> ports = new ArrayList<>();

  /** The ports are below those that the system hands out, so none is taken while it is let go. */
  Pair() throws IOException {
    while (ports.size() < 4) {
      int port = ThreadLocalRandom.current().nextInt(20_000, 32_000);
      try (ServerSocket _ = new ServerSocket(port, 1, InetAddress.getLoopbackAddress())) {
        if (!ports.contains(port)) {
          ports.add(port);
        }
      } catch (BindException taken) {
        // Try another.
      }
    }
  }

  String secret() {
    return secret;
  }

  /** Returns a port for the rank's TCP driver. */
  int dataPort(int rank) {
    return ports.get(2 + rank);
  }

  /** Returns the rank's keys, with {@code more} keys and values laid over them. */
  Map<String, Object> rank(int rank, Object... more) {
    Map<String, Object> values = new HashMap<>();
    values.put("canele.job.peers", "127.0.0.1:" + ports.get(0) + ", 127.0.0.1:" + ports.get(1));
    values.put("canele.job.rank", rank);
    values.put("canele.job.secret", secret);
    for (int i = 0; i < more.length; i += 2) {
      values.put((String) more[i], more[i + 1]);
    }
    return values;
  }
}
