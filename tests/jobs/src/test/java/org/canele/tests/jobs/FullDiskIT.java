package org.canele.tests.jobs;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.nio.file.Files;
import java.util.List;
import org.canele.sendrecv.Channel;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@EnabledOnOs(value = OS.LINUX, disabledReason = "needs /dev/full")
class FullDiskIT {
  @RegisterExtension final Shell shell = new Shell();

  /** Passes a message round, and prints that many lines on each stream. */
  static final class Printer {
    void main(String[] arguments) throws InterruptedException {
      Channel channel = Channel.open("test");
      channel.send((channel.rank() + 1) % channel.size(), 0, new int[1]);
      channel.receive(Channel.ANY_SOURCE, 0, new int[1]);
      for (int line = Integer.parseInt(arguments[0]); line > 0; line--) {
        System.out.println("out");
        System.err.println("err");
      }
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"-n 1", "-n 2"})
  void lostOutputFailsTheJob(String size) throws Exception {
    Result out = redirected("exec \"$@\" >/dev/full", shell.job(size, Printer.class, "1"));
    Result err = redirected("exec \"$@\" 2>/dev/full", shell.job(size, Printer.class, "1"));

    assertThat(out.err()).containsOnlyOnce("output is lost: cannot write to standard output");
    assertThat(out.status()).isEqualTo(1);
    assertThat(err.status()).isEqualTo(1);
  }

  @ParameterizedTest
  @ValueSource(strings = {"-n 1", "-n 2"})
  void aReaderThatHasGoneIsHarmless(String size) throws Exception {
    String script = "{ \"$@\" 2>&1; echo \"status $?\" >&2; } | true";

    Result result = redirected(script, shell.job(size, Printer.class, "100"));

    assertThat(result.err()).isEqualTo("status 0\n");
  }

  @Test
  void anotherCommandFailsToo() throws Exception {
    Result result = redirected("exec \"$@\" >/dev/full", shell.command(Shell.CANELE, "classpath"));

    assertThat(result.err()).contains("output is lost: cannot write to standard output");
    assertThat(result.status()).isEqualTo(1);
  }

  @Test
  void soDoesAJobThatLosesTheCellsReport() throws Exception {
    String options = "-n 2 --drivers cellsim -Dcanele.cellsim.report=/dev/full";

    Result result = shell.run(options, Printer.class, "0");

    assertThat(result.err()).contains("cellsim: cannot write the report");
    assertThat(result.status()).isEqualTo(1);
  }

  @Test
  void soDoesAJobThatLosesItsTrace() throws Exception {
    Files.createDirectory(shell.directory().resolve("disk"));

    Result result = withFull("disk", shell.job("-n 1 --trace disk/t.json", Printer.class, "0"), 0);

    assertThat(result.err()).contains("the trace ends early, since disk/t.json cannot be written");
    assertThat(result.status()).isEqualTo(1);
  }

  /** With no room the launcher fails, and with a little a rank's framework does. */
  @ParameterizedTest
  @ValueSource(ints = {0, 64})
  void aFullTemporaryDirectoryIsNamed(int freeKib) throws Exception {
    String directory = shell.temporary().toString();

    Result result = withFull(directory, shell.job("-n 1 --job full", Printer.class, "0"), freeKib);

    assertThat(result.err()).hasLineCount(1).contains(directory, "No space left", "TMPDIR");
    assertThat(result.status()).isEqualTo(2);
  }

  private Result withFull(String directory, ProcessBuilder command, int freeKib) throws Exception {
    Result probe = shell.run(shell.command("env", "unshare", "--map-root-user", "--mount", "true"));
    assumeTrue(probe.status() == 0, "cannot mount a tmpfs in a namespace: " + probe.err());
    String script =
        "mount -t tmpfs -o size=%dk tmpfs \"$0\" && head -c 65536 /dev/zero >\"$0/x\" && exec \"$@\""
            .formatted(64 + freeKib);
    command
        .command()
        .addAll(0, List.of("unshare", "--map-root-user", "--mount", "sh", "-c", script, directory));
    return shell.run(command);
  }

  private Result redirected(String script, ProcessBuilder command) throws Exception {
    command.command().addAll(0, List.of("sh", "-c", script, "-"));
    return shell.run(command);
  }
}
