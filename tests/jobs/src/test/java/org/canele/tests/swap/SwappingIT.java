package org.canele.tests.swap;

import static org.assertj.core.api.Assertions.assertThat;
import static org.canele.admin.wire.Order.Action.INSTALL;
import static org.canele.admin.wire.Order.Action.START;
import static org.canele.admin.wire.Order.Action.STOP;
import static org.canele.admin.wire.Order.Action.STRATEGY;
import static org.canele.admin.wire.Order.Action.UPDATE;
import static org.canele.tests.swap.PuppetJob.BOTH;

import java.io.IOException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import org.apache.felix.service.command.CommandProcessor;
import org.canele.admin.wire.Order;
import org.canele.tests.swap.rank.Interface;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.parallel.ResourceLock;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Drivers, strategies and providers come and go in a job whose traffic must not notice. */
@ResourceLock("the job of SwappingIT")
class SwappingIT {
  @RegisterExtension static final PuppetJob JOB = new PuppetJob("--drivers shm,tcp");

  /** Texts of buffered sends and of RPC's dispatch, by which a program can tell a new build. */
  private static final List<String> REWORDED =
      List.of(
          "the attached buffer of %s bytes has no room for %s more and BSEND_OVERHEAD;"
              + " it holds %s messages not yet received",
          "its handler threw ");

  @BeforeEach
  void bothRailsAreUp() throws IOException {
    JOB.awaitRails("shm", "tcp");
  }

  @ParameterizedTest
  @ValueSource(strings = {"0", "1", "0 1"})
  void trafficLeavesAStoppedDriverAndReturnsWhenItStarts(String where) throws IOException {
    List<Integer> ranks = Arrays.stream(where.split(" ")).map(Integer::valueOf).toList();

    JOB.order(Order.of(STOP, "shm"), ranks);
    JOB.awaitRails("tcp");
    for (int rank : BOTH) {
      String state = ranks.contains(rank) ? "stopped" : "running";
      assertThat(JOB.bundles(rank)).anyMatch(bundle -> bundle.matches("shm .* " + state));
    }

    JOB.order(Order.of(START, "shm"), ranks);
    JOB.awaitRails("shm", "tcp");
  }

  @Test
  void trafficMovesOntoTheSimulatedCellAndOffIt() throws IOException {
    JOB.order(START, "cellsim");
    JOB.awaitRails("cellsim", "shm", "tcp");

    JOB.order(STOP, "cellsim");
    JOB.awaitRails("shm", "tcp");
    assertThat(JOB.errors()).contains("cellsim: simulated time");
  }

  @Test
  void withTheLastDriverGoneSendsWaitAndANewStrategyPacksThem() throws IOException {
    JOB.update("default", new Build("strategies-default").probed("fifo"));
    JOB.order(STOP, "tcp");
    JOB.order(STOP, "shm");
    JOB.awaitRails();
    JOB.eventually(
        () ->
            assertThat(BOTH.stream().map(JOB::status))
                .flatMap(status -> PuppetJob.fields(status, "waiting", "kind", "stage"))
                .contains("send a rail"));

    JOB.order(STRATEGY, "default");
    assertThat(JOB.ask("calls", "fifo/DefaultStrategy.pack")).containsOnly("0");
    JOB.order(START, "tcp");
    JOB.awaitRails("tcp");
    assertThat(JOB.ask("calls", "fifo/DefaultStrategy.pack")).doesNotContain("0");

    JOB.order(STOP, "aggreg");
    JOB.order(STRATEGY, "aggreg");
    assertThat(JOB.status(1).get("strategy").getAsString()).isEqualTo("aggreg");
    JOB.order(START, "shm");
  }

  @Test
  void aDriverFromAnotherJarCarriesAnOpenChannelOnOneRankAndThenOnBoth() throws IOException {
    Path second = JOB.jar(new Build("drivers-shm").header("Bundle-Version", "2").probed("second"));

    JOB.order(Order.of(UPDATE, "shm", second), List.of(1));
    JOB.awaitRails("shm", "tcp");
    assertThat(JOB.calls(0, "second/")).isZero();
    assertThat(JOB.calls(1, "second/ShmRail.commit")).isPositive();
    assertThat(JOB.bundles(1)).contains("shm 2.0.0 running");

    JOB.update("shm", new Build("drivers-shm").probed("third"));
    JOB.awaitRails("shm", "tcp");
    long callsOfSecond = JOB.calls(1, "second/ShmRail.commit");
    JOB.awaitTraffic();
    assertThat(JOB.calls(1, "second/ShmRail.commit")).isEqualTo(callsOfSecond);
    assertThat(JOB.ask("calls", "third/ShmRail.commit")).doesNotContain("0");
  }

  @Test
  void theOnlyDriverIsUpdatedAtBothEndsAtOnce() throws IOException {
    JOB.order(STOP, "shm");
    JOB.update("tcp", new Build("drivers-tcp").probed("alone"));
    JOB.awaitRails("tcp");
    assertThat(JOB.ask("calls", "alone/TcpRail.post")).doesNotContain("0");

    long before = JOB.calls(0, "alone/TcpDriver.open");
    JOB.order(UPDATE, "tcp");
    JOB.awaitRails("tcp");
    assertThat(JOB.calls(0, "alone/TcpDriver.open")).as("with no jar").isEqualTo(before + 1);
    JOB.order(START, "shm");
  }

  @Test
  void anInstalledDriverTakesOverWhenTheOthersStop() throws IOException {
    Build spare =
        new Build("drivers-tcp")
            .header("Bundle-SymbolicName", "org.example.spare")
            .replacing("tcp", "spare");

    JOB.order(Order.of(INSTALL, "", JOB.jar(spare)), BOTH);
    JOB.order(STOP, "shm");
    JOB.order(STOP, "tcp");
    JOB.awaitRails("spare");

    JOB.order(STOP, "spare");
    JOB.order(START, "shm");
    JOB.order(START, "tcp");
  }

  @ParameterizedTest
  @EnumSource(Interface.class)
  void aProviderIsUpdatedUnderHeldHandlesAndPendingOperations(Interface api) throws IOException {
    String name = api.shortName();
    JOB.ask("begin", api.name());

    JOB.update(name, new Build(name + "-provider").probed(name + "-interim"));
    Build last = new Build(name + "-provider");
    for (String text : REWORDED) {
      last.replacing(text, Interface.NEW_WORDS + text);
    }
    JOB.update(name, last.probed(name));
    long before = JOB.calls(0, name + "/");
    JOB.ask("finish", api.name());

    assertThat(JOB.calls(0, name + "/")).as("calls that ran the new build").isGreaterThan(before);
  }

  @Test
  void aNewBuildEndsTheMulticastsThatTheOldOneBegan() throws IOException {
    JOB.order(Order.of(STOP, "mcast"), List.of(1));
    JOB.ask("begin", "MCAST");
    JOB.update("mcast", new Build("mcast-provider").probed("relay"));
    assertThat(JOB.ask("calls", "relay/")).containsOnly("0");

    JOB.order(Order.of(START, "mcast"), List.of(1));

    JOB.eventually(
        () -> assertThat(JOB.ask("calls", "relay/EngineMcast.handle")).doesNotContain("0"));
    JOB.ask("finish", "MCAST");
  }

  @Test
  void aProviderThatHasBeenReplacedStillHasTheClassesThatItNeverUsed() throws IOException {
    String unused = "org.canele.mpi.provider.EdgeExchange";
    JOB.update("mpi", new Build("mpi-provider").probed("replaced"));
    JOB.ask("keep-loader", "mpi");

    // The update of a running bundle would load them itself, as a container's update does not.
    JOB.order(STOP, "mpi");
    JOB.update("mpi", new Build("mpi-provider"));
    JOB.order(START, "mpi");

    assertThat(JOB.ask("load", unused)).containsOnly(unused);
  }

  @Test
  void gogoCommandsDoTheSame() throws Exception {
    Path gogo =
        Path.of(CommandProcessor.class.getProtectionDomain().getCodeSource().getLocation().toURI());
    Path tcp = JOB.jar(new Build("drivers-tcp").header("Bundle-Version", "7"));
    JOB.order(Order.of(INSTALL, "", gogo), List.of(0));

    assertThat(gogo("stop shm")).isEqualTo("shm is stopped");
    JOB.awaitRails("tcp");
    assertThat(gogo("start shm")).isEqualTo("shm is running");
    assertThat(gogo("update tcp '" + tcp + "'")).isEqualTo("tcp is updated to 7.0.0");
    assertThat(gogo("update tcp")).isEqualTo("tcp is updated to 7.0.0");
    assertThat(gogo("install '" + tcp + "'")).contains("refused", "installed already");
    assertThat(gogo("strategy aggreg")).isEqualTo("the strategy is aggreg");
    assertThat(gogo("status")).startsWith("rank 0").contains("tcp 7.0.0");
    assertThat(gogo("status --json")).startsWith("{\"rank\":0,");
  }

  private static String gogo(String line) throws IOException {
    return JOB.ask(0, "gogo", "canele:" + line);
  }
}
