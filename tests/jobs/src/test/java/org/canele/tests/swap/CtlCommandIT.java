package org.canele.tests.swap;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import org.canele.admin.wire.Order;
import org.canele.admin.wire.Reply;
import org.canele.admin.wire.Wire;
import org.canele.control.directory.JobDirectory;
import org.canele.control.trust.Authenticator;
import org.canele.launcher.ctl.LocalTarget;
import org.canele.launcher.ctl.OrderSender;
import org.canele.launcher.ctl.Replies;
import org.canele.launcher.ctl.TargetJob;
import org.canele.launcher.runtime.LauncherWatch;
import org.canele.sendrecv.Channel;
import org.canele.tests.jobs.Result;
import org.canele.tests.jobs.Running;
import org.canele.tests.jobs.Shell;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The command itself, on a job that hangs. */
class CtlCommandIT {
  private static final String NAME = "a \"job\"/é";
  private static final String CHANNEL = "odd \"name\"\n\\é";

  @RegisterExtension final Shell shell = new Shell();

  /** Rank 0 waits for a tag that rank 1 does not send. Rank 2 just ends. */
  static final class Hung {
    void main() throws InterruptedException {
      Channel channel = Channel.open(CHANNEL);
      if (channel.rank() == 1) {
        channel.synchronous().send(0, 6, new int[2]);
      } else if (channel.rank() == 0) {
        channel.startReceive(Channel.ANY_SOURCE, 5, new int[3]);
        channel.probe(1, 6);
        IO.println("hung");
        IO.readln();
        channel.receive(1, 6, new int[2]);
      }
    }
  }

  @Test
  void aHungJobIsExplainedSwappedAndClosedToOthers() throws Exception {
    Running job = shell.start(named("-n 3 --drivers tcp"));
    job.awaitLines(1);
    LocalTarget found = (LocalTarget) TargetJob.find(shell.temporary(), NAME);
    await().atMost(Duration.ofSeconds(60)).until(() -> shell.ranks().size() == 2);

    statusShowsWhoWaitsForWhat();
    ordersReachTheRanksAddressed();
    mistakesAreExplained();
    onlyTheOwnerGetsIn(found.directory());

    job.process().getOutputStream().close();
    assertThat(job.finish().status()).isZero();
    assertRefused(ctl("status"), 2, "you have no running job named");
  }

  private void statusShowsWhoWaitsForWhat() throws Exception {
    Result text = ctl("status", "--bundles");
    assertRefused(text, 1, "rank 2: it has ended");
    assertThat(text.out())
        .containsPattern("stopped +.*shm")
        .containsPattern("tcp carries packets: the only rail; sent [1-9]")
        .containsPattern("receive from any rank on .*, tag 5, 12 bytes, \\d+\\.\\d s old")
        .containsPattern("message from rank 1 on .*, tag 6, 8 bytes, .* needs a receive")
        .containsPattern("(?s)rank 1\n.*send to rank 0 on .*, tag 6, 8 bytes, .* needs a receive");

    JsonObject json = JsonParser.parseString(ctl("status", "--json").out()).getAsJsonObject();
    assertThat(json.get("job").getAsString()).isEqualTo(NAME);
    assertThat(PuppetJob.fields(json, "ranks", "rank")).containsExactly("0", "1", "2");
    assertThat(
            PuppetJob.fields(
                json.getAsJsonArray("ranks").get(1), "waiting", "kind", "peer", "tag", "channel"))
        .containsExactly("send 0 6 " + CHANNEL);
  }

  private void ordersReachTheRanksAddressed() throws Exception {
    Path newer = new Build("drivers-tcp").header("Bundle-Version", "2").writeIn(shell.directory());
    Path extra =
        new Build("strategies-default")
            .header("Bundle-SymbolicName", "org.example.plain")
            .replacing("default", "plain")
            .writeIn(shell.directory());

    assertThat(ctl("start", "shm").out()).isEqualTo("ranks 0-1: shm is running\n");
    assertThat(ctl("--rank", "1", "update", "tcp", "" + newer.getFileName()).lines())
        .containsExactly("rank 1: tcp is updated to 2.0.0");
    assertThat(ctl("--rank", "1", "install", "" + extra).lines()).hasSize(1);
    assertRefused(ctl("strategy", "plain"), 1, "rank 0: there is no strategy 'plain'");
    assertThat(ctl("--rank", "1", "stop", "tcp").lines()).containsExactly("rank 1: tcp is stopped");
    assertThat(String.join("\n", ctl("--rank", "1", "status", "--bundles").lines()))
        .containsPattern("stopped +.*tcp 2.0.0")
        .containsPattern("strategy +plain")
        .doesNotContain("rank 0\n");
  }

  private void mistakesAreExplained() throws Exception {
    assertRefused(ctl("--rank", "3", "status"), 2, "--rank is 3, but the job has 0 to 2");
    assertRefused(ctl("stop"), 2, "stop BUNDLE");
    assertRefused(ctl("halt"), 2, "the choices are status, stop");
    assertRefused(ctl("install", "absent.jar"), 2, "there is no file absent.jar");
    assertRefused(ctl("install", "/dev/zero"), 2, "over 64 MiB");
    assertRefused(shell.canele("ctl", "--job", "other", "status"), 2, "you have [" + NAME + "]");
    assertRefused(shell.run(named("-n 1")), 2, "is running already");
  }

  private static void onlyTheOwnerGetsIn(JobDirectory directory) throws IOException {
    assertThat(Files.getPosixFilePermissions(directory.path()))
        .isEqualTo(PosixFilePermissions.fromString("rwx------"));
    Authenticator stranger = new Authenticator(JobDirectory.newSecret(), 0, 3);
    assertThatThrownBy(() -> stranger.dial(Wire.localAddress(directory.path(), 0), 0, Wire.PURPOSE))
        .hasMessageContaining("hung up in the handshake");
  }

  @Test
  void anUpdateAsTheJobEndsIsToldThatItHasEnded() throws Exception {
    Running job = shell.start(named("-n 2"));
    job.awaitLines(1);
    OrderSender courier = new OrderSender(TargetJob.find(shell.temporary(), NAME));
    Order update = new Order(Order.Action.UPDATE, "prio", null);
    assertThat(courier.deliver(update, List.of(0)).get(0).done()).isTrue();

    job.process().getOutputStream().close();
    List<String> refusals = new ArrayList<>();
    while (refusals.isEmpty()) {
      refusals.addAll(new Replies(courier.deliver(update, List.of(0))).failures());
    }

    assertThat(refusals.getFirst()).containsAnyOf("has ended", "hung up");
    assertThat(job.finish().lines()).containsExactly("hung");
  }

  @Test
  void aDirectoryOfADeadJobOrOfAnotherUserIsNoJob() throws Exception {
    Path path = Files.createDirectory(shell.temporary().resolve("canele-1"));
    JobDirectory directory = new JobDirectory(path);
    new LocalTarget(NAME, 1, 1, "Main", directory).publish();
    try {
      assertRefused(ctl("status"), 2, "no running job");
      assumeTrue(Files.getAttribute(path, "unix:uid").equals(0), "only root can give files away");
      try (var _ = LauncherWatch.hold(directory)) {
        Files.setAttribute(path, "unix:uid", 65534);
        assertRefused(ctl("status"), 2, "no running job");
      }
    } finally {
      directory.remove(_ -> Optional.empty());
    }
  }

  @Test
  void aNameWinsOverAnotherJobsProcessId() throws Exception {
    Running unnamed = shell.start(shell.job("-n 2", Hung.class));
    unnamed.awaitLines(1);
    String pid = Long.toString(unnamed.process().pid());
    assertThat(TargetJob.find(shell.temporary(), pid).size()).isEqualTo(2);

    Running named = shell.start(shell.job("-n 3 --job " + pid, Hung.class));
    named.awaitLines(1);

    assertThat(TargetJob.find(shell.temporary(), pid).size()).isEqualTo(3);
    for (Running job : List.of(unnamed, named)) {
      job.process().getOutputStream().close();
      assertThat(job.finish().lines()).containsExactly("hung");
    }
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aJobInOneJvmListensOnceItIsAsked(boolean virtual) throws Exception {
    Running job =
        shell.start(shell.job("-n 3 --threads -Dcanele.threads.virtual=" + virtual, Hung.class));
    job.awaitLines(1);
    String pid = Long.toString(job.process().pid());
    LocalTarget target = (LocalTarget) TargetJob.find(shell.temporary(), pid);
    assertThat(Wire.localAddress(target.directory().path(), 0).getPath()).doesNotExist();

    await()
        .untilAsserted(
            () ->
                assertThat(shell.canele("ctl", "--job", pid, "--rank", "2", "status").err())
                    .contains("rank 2: it has ended"));
    Result status = shell.canele("ctl", "--job", pid, "--rank", "0", "status");
    Result swap = shell.canele("ctl", "--job", pid, "--rank", "1", "strategy", "default");

    assertThat(String.join("\n", status.lines())).contains("rank 0", "local");
    assertThat(swap.lines()).singleElement().asString().contains("default");
    job.process().getOutputStream().close();
    assertThat(job.finish().lines()).containsExactly("hung");
  }

  @Test
  void anUnlistedJobIsNotAmongTheUsersJobs() throws Exception {
    JobDirectory directory =
        new JobDirectory(Files.createDirectory(shell.temporary().resolve("canele-1")));
    try (var _ = LauncherWatch.hold(directory)) {
      new LocalTarget("", 1, 1, "Main", directory).publish();
      assertThat(shell.canele("ctl", "list").lines()).hasSize(2);

      new LocalTarget("", 1, 1, LocalTarget.UNLISTED, directory).publish();
      assertThat(shell.canele("ctl", "list").lines()).isEmpty();
    } finally {
      directory.remove(_ -> Optional.empty());
    }
  }

  @Test
  void aReplyNamesItsRankOnce() {
    Reply reply = new Reply(false, "rank 0: the engine has shut down");

    assertThat(new Replies(new TreeMap<>(Map.of(0, reply))).failures())
        .containsExactly("rank 0: the engine has shut down");
  }

  private ProcessBuilder named(String options) {
    ProcessBuilder command = shell.job(options, Hung.class);
    command.command().addAll(2, List.of("--job", NAME));
    return command;
  }

  private Result ctl(String... words) throws Exception {
    List<String> all = new ArrayList<>(List.of("ctl", "--job", NAME));
    all.addAll(List.of(words));
    return shell.canele(all.toArray(String[]::new));
  }

  private static void assertRefused(Result result, int status, String message) {
    assertThat(result.err()).contains(message).doesNotContain("\tat ");
    assertThat(result.status()).isEqualTo(status);
  }
}
