package org.canele.tests.container;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.canele.core.engine.Engine;
import org.canele.core.engine.Engine.RailState;
import org.canele.kit.Eventually;
import org.canele.kit.Messages;
import org.canele.kit.Traffic;
import org.canele.sendrecv.Channel;
import org.canele.sendrecv.SendRecv;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.osgi.framework.BundleException;

/** Every test runs under traffic in both directions, which must arrive once and in order. */
class StoppingBundlesIT {
  @RegisterExtension final Containers containers = new Containers();

  private final List<Container> job = new ArrayList<>();

  private List<Traffic> streams;

  @BeforeEach
  void startTrafficOverSharedMemory(@TempDir Path sockets) throws IOException {
    String peers = "unix:" + sockets.resolve("0") + ",unix:" + sockets.resolve("1");
    String secret = UUID.randomUUID().toString();
    for (String rank : List.of("0", "1")) {
      Map<String, String> properties =
          Map.of("canele.job.rank", rank, "canele.job.peers", peers, "canele.job.secret", secret);
      job.add(containers.sharingTheApi(properties, "canele-drivers-shm"));
    }
    Channel zero = job.get(0).service(SendRecv.class).open("traffic");
    Channel one = job.get(1).service(SendRecv.class).open("traffic");
    assertThat(List.of(zero.rank(), one.rank(), one.size())).containsExactly(0, 1, 2);
    streams = List.of(new Traffic(zero, one), new Traffic(one, zero));
    awaitRails("shm", "tcp");
    assertTrafficTakes("shm");
  }

  @AfterEach
  void everyMessageArrivedOnceAndInOrder() throws InterruptedException {
    for (Traffic stream : streams) {
      stream.finish();
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"0", "1", "0 1"})
  void whenSharedMemoryStopsTrafficGoesOnByTcp(String ranks) throws BundleException {
    for (String rank : ranks.split(" ")) {
      job.get(Integer.parseInt(rank)).bundle("shm").stop();
    }

    awaitRails("tcp");
    assertTrafficTakes("tcp");
  }

  @Test
  void whenSharedMemoryStartsAgainTrafficReturnsToIt() throws BundleException {
    for (int round = 0; round < 6; round++) {
      job.get(round % 2).bundle("shm").stop();
      awaitRails("tcp");
      assertTrafficTakes("tcp");

      job.get(round % 2).bundle("shm").start();
      awaitRails("shm", "tcp");
      assertTrafficTakes("shm");
    }
  }

  @Test
  void withNoDriverTrafficWaitsForTheNext() throws BundleException {
    job.get(1).bundle("tcp").stop();
    job.get(1).bundle("shm").stop();
    awaitRails();

    job.get(1).bundle("tcp").start();

    awaitRails("tcp");
    assertTrafficTakes("tcp");
  }

  @Test
  void whenTheBestStrategyStopsTheNextTakesOver() throws BundleException {
    assertThat(engine(0).strategy()).contains("aggreg");

    job.get(0).bundle("aggreg").stop();

    assertThat(engine(0).strategy()).contains("default");
    assertTrafficTakes("shm");
  }

  private Engine engine(int rank) {
    return job.get(rank).service(Engine.class);
  }

  private void awaitRails(String... names) {
    Eventually.holds(
        () -> {
          assertThat(engine(0).rails(1)).extracting(RailState::name).containsExactly(names);
          assertThat(engine(1).rails(0)).extracting(RailState::name).containsExactly(names);
        });
  }

  /** Both small and large messages must have gone over the rail, in each direction. */
  private void assertTrafficTakes(String name) {
    for (int rank = 0; rank < 2; rank++) {
      RailState before = engine(rank).rails(1 - rank).getFirst();
      streams.get(rank).awaitProgress();
      RailState after = engine(rank).rails(1 - rank).getFirst();

      assertThat(after.name()).isEqualTo(name);
      assertThat(after.packetsSent()).isGreaterThan(before.packetsSent());
      assertThat(after.bytesSent()).isGreaterThan(before.bytesSent() + Messages.LARGE);
    }
  }
}
