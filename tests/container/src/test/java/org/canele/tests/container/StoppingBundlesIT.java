package org.canele.tests.container;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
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
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.osgi.framework.BundleException;

/** Every test runs under traffic in both directions, which must arrive once and in order. */
class StoppingBundlesIT {
  @RegisterExtension final TwoContainers job = new TwoContainers();

  private List<Traffic> streams;

  @BeforeEach
  void startTrafficOverSharedMemory() {
    Channel zero = job.rank(0).service(SendRecv.class).open("traffic");
    Channel one = job.rank(1).service(SendRecv.class).open("traffic");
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
      job.rank(Integer.parseInt(rank)).bundle("shm").stop();
    }

    awaitRails("tcp");
    assertTrafficTakes("tcp");
  }

  @Test
  void whenSharedMemoryStartsAgainTrafficReturnsToIt() throws BundleException {
    for (int round = 0; round < 6; round++) {
      job.rank(round % 2).bundle("shm").stop();
      awaitRails("tcp");
      assertTrafficTakes("tcp");

      job.rank(round % 2).bundle("shm").start();
      awaitRails("shm", "tcp");
      assertTrafficTakes("shm");
    }
  }

  @Test
  void withNoDriverTrafficWaitsForTheNext() throws BundleException {
    job.rank(1).bundle("tcp").stop();
    job.rank(1).bundle("shm").stop();
    awaitRails();

    job.rank(1).bundle("tcp").start();

    awaitRails("tcp");
    assertTrafficTakes("tcp");
  }

  @Test
  void whenTheBestStrategyStopsTheNextTakesOver() throws BundleException {
    assertThat(engine(0).strategy()).contains("aggreg");

    job.rank(0).bundle("aggreg").stop();

    assertThat(engine(0).strategy()).contains("default");
    assertTrafficTakes("shm");
  }

  private Engine engine(int rank) {
    return job.rank(rank).service(Engine.class);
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
