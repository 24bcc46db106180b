package org.canele.tests.swap;

import static org.assertj.core.api.Assertions.assertThat;
import static org.canele.admin.wire.Order.Action.INSTALL;
import static org.canele.admin.wire.Order.Action.START;
import static org.canele.admin.wire.Order.Action.STOP;
import static org.canele.admin.wire.Order.Action.STRATEGY;
import static org.canele.admin.wire.Order.Action.UPDATE;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import org.canele.admin.wire.Order;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.parallel.ResourceLock;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What is broken is refused with the reason, or taken out of service, and the job goes on. */
@ResourceLock("the job of BrokenBundlesIT")
class BrokenBundlesIT {
  @RegisterExtension static final PuppetJob JOB = new PuppetJob("--drivers shm,tcp");

  @AfterEach
  void bothRailsAreUp() throws IOException {
    JOB.ask("mend", "");
    JOB.awaitRails("shm", "tcp");
  }

  @Test
  void aFileThatIsNoBuildOfTheBundleIsRefusedBeforeAnythingStops() throws IOException {
    byte[] whole = Files.readAllBytes(JOB.jar(new Build("drivers-shm")));
    Path half = JOB.shell().directory().resolve("half.jar");
    Files.write(half, Arrays.copyOf(whole, whole.length / 2));
    Path plain = JOB.jar(new Build("drivers-shm").header("Bundle-SymbolicName", null));
    String driversBefore = JOB.status(0).get("drivers").toString();

    assertThat(refusal("shm", JOB.shell().write("text.jar", "text"))).contains("not a jar");
    assertThat(refusal("shm", JOB.shell().write("empty.jar", ""))).contains("not a jar");
    assertThat(refusal("shm", half)).contains("damaged");
    assertThat(refusal("shm", plain)).contains("not a bundle");
    assertThat(refusal("shm", JOB.jar(new Build("drivers-tcp"))))
        .isEqualTo("the jar holds org.canele.drivers.tcp, but shm is org.canele.drivers.shm");
    assertThat(JOB.status(0).get("drivers")).as("addresses").hasToString(driversBefore);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          Import-Package     | org.example.absent                     | it needs the package org.example.absent, which is not here
          Import-Package     | org.canele.core.driver;version="[9,10)" | it was built for version 9.0.0 of org.canele.core.driver, and the job has 1.
          Require-Capability | osgi.ee;filter:="(version=99)"         | it needs osgi.ee (version=99)
          Bundle-Version     | nine                                   | the framework says
          Bundle-Activator   | org.example.Absent                     | org.example.Absent
          Service-Component  |                                        | it does not provide org.canele.core.driver.Driver
          """)
  void aBadManifestIsExplainedAndTheOldDriverReturns(String header, String value, String reason)
      throws IOException {
    Path jar =
        JOB.jar(new Build("drivers-shm").header("Bundle-Version", "6").header(header, value));

    assertThat(refusal("shm", jar)).contains(reason).endsWith("the old one is back");
  }

  @ParameterizedTest
  @CsvSource({
    "shm, drivers-shm, throw, ShmDriver.<init>",
    "shm, drivers-shm, throw, ShmDriver.name",
    "shm, drivers-shm, throw, ShmDriver.open",
    "shm, drivers-shm, unlink, ShmDriver.open",
    "aggreg, strategies-aggreg, unlink, AggregStrategy.<init>",
    "sendrecv, sendrecv-provider, throw, EngineSendRecv.<init>"
  })
  void aBuildThatThrowsAsItStartsIsRolledBack(String name, String artifact, String how, String site)
      throws IOException {
    JOB.ask(how, "bad/" + site);
    Path jar = JOB.jar(new Build(artifact).header("Bundle-Version", "6").probed("bad"));

    assertThat(refusal(name, jar)).contains("on purpose").endsWith("the old one is back");
  }

  @Test
  void goingBackGoesToTheLastBuildThatWorked() throws IOException {
    JOB.update("shm", new Build("drivers-shm").probed("good"));

    refusal("shm", JOB.jar(new Build("drivers-shm").header("Import-Package", "absent")));

    assertThat(JOB.ask("calls", "good/ShmDriver.open")).containsOnly("2");
  }

  @Test
  void aBuildWithItsOwnCopyOfTheContractIsRefused() throws IOException {
    Build copy =
        new Build("strategies-aggreg")
            .withCopyOf(new Build("core"), "org/canele/core/strategy/")
            .header("Import-Package", null);

    assertThat(refusal("aggreg", JOB.jar(copy))).contains("has a copy of org.canele.core.strategy");
    assertThat(JOB.status(0).get("strategy").getAsString()).isEqualTo("aggreg");
  }

  @Test
  void aBrokenUpdateOfAStoppedDriverIsUndoneByItsNextStart() throws IOException {
    JOB.ask("throw", "late/TcpDriver.open");
    JOB.order(STOP, "tcp");
    JOB.update("tcp", new Build("drivers-tcp").probed("late"));
    JOB.awaitRails("shm");

    assertThat(JOB.refusalOf(Order.of(START, "tcp")))
        .contains("stays stopped", "on purpose", "the build from before its update is back");
    JOB.order(START, "tcp");
  }

  @Test
  void aBrokenOrSuperfluousNewBundleIsNotLeftInstalled() throws IOException {
    List<String> before = JOB.bundles(0);
    Build twin = new Build("drivers-tcp").header("Bundle-SymbolicName", "org.example.twin");

    assertThat(refusalToInstall(twin)).contains("already has an endpoint named tcp");
    assertThat(refusalToInstall(twin.header("Import-Package", "absent"))).contains("resolved");
    assertThat(refusalToInstall(new Build("drivers-tcp"))).contains("use 'update'");
    assertThat(refusalToInstall(new Build("core"))).contains("core cannot be swapped");
    assertThat(JOB.bundles(0)).isEqualTo(before);
  }

  @ParameterizedTest
  @CsvSource({
    "core, holds the contracts",
    "internal, own bundles share",
    "engine, in flight",
    "control, find each other",
    "admin, does the swapping",
    "sendrecv-api, API bundle",
    "org.canele.sendrecv, API bundle"
  })
  void whatCannotBeSwappedIsRefusedWithTheReason(String name, String reason) {
    for (Order.Action action : List.of(STOP, UPDATE)) {
      assertThat(JOB.refusalOf(Order.of(action, name)))
          .startsWith(name + " cannot be swapped")
          .contains(reason);
    }
  }

  @Test
  void anUnknownNameGetsTheChoices() {
    assertThat(JOB.refusalOf(Order.of(STOP, "udp"))).contains("shm", "sendrecv", "no bundle 'udp'");
    assertThat(JOB.refusalOf(Order.of(STRATEGY, "shm"))).contains("choices are aggreg, default");
  }

  @ParameterizedTest
  @CsvSource({"throw, ShmEndpoint.poll", "unlink, ShmEndpoint.poll", "unlink, ShmRail.commit"})
  void aDriverThatThrowsAtWorkIsOutOfServiceUntilStartedAgain(String how, String site)
      throws IOException {
    JOB.update("shm", new Build("drivers-shm").probed("flaky"));
    JOB.awaitRails("shm", "tcp");

    JOB.ask(1, how, "flaky/" + site);

    JOB.awaitRails("tcp");
    assertThat(JOB.status(1).get("drivers").toString()).contains("it threw", "on purpose");
    JOB.eventually(() -> assertThat(JOB.errors()).contains("the driver shm is out of service"));
    JOB.ask("mend", "");
    JOB.order(START, "shm");
  }

  @ParameterizedTest
  @ValueSource(strings = {"throw", "unlink"})
  void aStrategyThatThrowsAtWorkGivesWayToAnother(String how) throws IOException {
    JOB.update("default", new Build("strategies-default").probed("flaky"));
    JOB.order(STRATEGY, "default");

    JOB.ask(1, how, "flaky/DefaultStrategy.pack");

    JOB.eventually(() -> assertThat(JOB.status(1).get("strategy")).hasToString("\"aggreg\""));
    JOB.awaitTraffic();
    JOB.ask("mend", "");
    JOB.order(STRATEGY, "default");
    assertThat(JOB.status(1).get("strategy").getAsString()).isEqualTo("default");
    JOB.order(STRATEGY, "aggreg");
  }

  /** Also checks that the bundles are as they were. */
  private static String refusal(String name, Path jar) {
    List<String> before = JOB.bundles(0);
    String reason = JOB.refusalOf(Order.of(UPDATE, name, jar));
    assertThat(JOB.bundles(0)).as(reason).isEqualTo(before);
    return reason;
  }

  private static String refusalToInstall(Build build) throws IOException {
    return JOB.refusalOf(Order.of(INSTALL, "", JOB.jar(build)));
  }
}
