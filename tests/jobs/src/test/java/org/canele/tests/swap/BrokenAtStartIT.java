package org.canele.tests.swap;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import org.canele.launcher.runtime.RankMain;
import org.canele.tests.jobs.Result;
import org.canele.tests.jobs.Shell;
import org.canele.tests.jobs.programs.Describe;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** Other builds take the place of the runtime jar's, by coming first on the class path. */
class BrokenAtStartIT {
  @RegisterExtension final Shell shell = new Shell();

  @Test
  void aNamedStrategyThatDoesNotStartIsNotQuietlyReplaced() throws Exception {
    carry("strategies-default", new Build("strategies-default").header("Service-Component", "no"));

    Result result = describe("-Dcanele.strategy=default");

    assertThat(result.err()).isEqualTo("canele: the strategy default is not in service\n");
    assertThat(result.status()).isEqualTo(2);
  }

  @Test
  void aDriverWithNoDeviceIsNotLoadedAndSaysNothing() throws Exception {
    carry(
        "drivers-tcp",
        new Build("drivers-tcp")
            .header("Canele-Device", "/dev/absent/card*")
            .header("Import-Package", "org.example.absent"));

    assertThat(describe("-Dcanele.strategy=").lines()).contains("drivers [shm]");
  }

  private Result describe(String setting) throws Exception {
    ProcessBuilder command =
        shell.command(
            System.getProperty("java.home") + "/bin/java",
            "--enable-native-access=ALL-UNNAMED",
            "--sun-misc-unsafe-memory-access=allow",
            setting,
            "-cp",
            ".:" + Shell.ROOT + "/launcher/dist/target/canele/lib/*:" + Shell.PROGRAMS,
            RankMain.class.getName(),
            Describe.class.getName());
    return shell.run(command);
  }

  private void carry(String artifact, Build build) throws Exception {
    Path bundles = shell.directory().resolve("org/canele/launcher/runtime/bundles");
    Files.createDirectories(bundles);
    Files.move(build.writeIn(bundles), bundles.resolve("canele-" + artifact + ".jar"));
  }
}
