package org.canele.tests.container;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.function.LongSupplier;
import org.canele.kit.Eventually;
import org.canele.kit.Task;
import org.canele.tests.container.client.Talker;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.osgi.framework.Bundle;
import org.osgi.framework.Version;
import org.osgi.framework.startlevel.BundleStartLevel;

/** Two stock containers joined by TCP alone, on fixed ports, whose components stream both ways. */
class UpgradeIT {
  private static final String SENT = "talker deactivated, having sent ";

  @RegisterExtension final Containers containers = new Containers();

  private Pair pair;
  private List<Container> ranks;

  @BeforeEach
  void startTalking() throws Exception {
    pair = new Pair();
    ranks = List.of(containers.stock(), containers.stock());
    for (int rank = 0; rank < 2; rank++) {
      ranks.get(rank).configure("pair", pair.rank(rank, "canele.tcp.port", pair.dataPort(rank)));
      ranks.get(rank).start("talker", Jars.client(Talker.class));
    }
    awaitProgress();
  }

  @Test
  void eachUpgradesItsOnlyDriverInTurnAndTheComponentsNoticeNothing() throws Exception {
    for (String version : List.of("0.1.1", "0.1.2")) {
      for (int rank = 0; rank < 2; rank++) {
        upgrade(ranks.get(rank), "tcp", "canele-drivers-tcp", version);
        assertListensAt(pair.dataPort(rank));
      }
    }
    upgrade(ranks.get(0), "sendrecv.provider", "canele-sendrecv-provider", "0.1.1");

    for (Container container : ranks) {
      container.awaitLogged(1, "talker activated");
      container.awaitLogged(0, SENT);
    }
    List<Task<Boolean>> stops =
        ranks.stream().map(each -> Task.run(() -> each.bundle("Talker").stop())).toList();
    stops.forEach(Task::join);
    for (int rank = 0; rank < 2; rank++) {
      ranks.get(rank).awaitLogged(1, SENT);
      String sent =
          ranks.get(rank).log().stream()
              .filter(each -> each.contains(SENT))
              .findFirst()
              .orElseThrow();
      ranks
          .get(1 - rank)
          .awaitLogged(1, "ended after " + sent.substring(sent.lastIndexOf(' ') + 1));
    }
  }

  /** The component is in a bundle that stops after the driver's, and the provider's. */
  @Test
  void aFrameworkThatStopsLetsItsComponentsFinishFirst() throws Exception {
    Container leaving = ranks.get(0);
    leaving.bundle("Talker").adapt(BundleStartLevel.class).setStartLevel(1);

    leaving.close();

    ranks.get(1).awaitLogged(1, "the stream ended after");
  }

  private void upgrade(Container container, String name, String jar, String version)
      throws Exception {
    Bundle bundle = container.bundle(name);

    bundle.update(new ByteArrayInputStream(Jars.withVersion(jar, version)));
    container.refresh();

    assertThat(bundle.getVersion()).isEqualTo(new Version(version));
    awaitProgress();
  }

  private static void assertListensAt(int port) throws IOException {
    try (Socket socket = new Socket(InetAddress.getLoopbackAddress(), port)) {
      assertThat(socket.getInputStream().readNBytes(4))
          .asString(StandardCharsets.US_ASCII)
          .isEqualTo("CNLE");
    }
  }

  /** Waits for more messages than can have been on their way. */
  private void awaitProgress() {
    for (Container container : ranks) {
      LongSupplier received = container.service(LongSupplier.class);
      long goal = received.getAsLong() + 40;
      Eventually.holds(() -> assertThat(received.getAsLong()).isGreaterThan(goal));
    }
  }
}
