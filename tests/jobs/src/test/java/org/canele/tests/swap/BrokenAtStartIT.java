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

/**
 * Other builds take the place of those that Felix gets from the runtime jar, by coming first on the
 * class path.
 */
class BrokenAtStartIT {
  @RegisterExtension final Shell shell = new Shell();

  @Test
  void aNamedStrategyThatDoesNotStartIsNotQuietlyReplaced() throws Exception {
    carry("strategies-default", new Build("strategies-default").header("Service-Component", "no"));

    Result result = describe("-Dcanele.strategy=default");

    assertThat(result.err()).isEqualTo("canele: the strategy default is not in service\n");
    assertThat(result.status()).isEqualTo(2);
  }

  private Result describe(String setting) throws Exception {
    ProcessBuilder command =
        shell.command(
            System.getProperty("java.home") + "/bin/java",
            "--enable-native-access=ALL-UNNAMED",
            "--sun-misc-unsafe-memory-access=allow",
            "-Dfelix.log.level=0",
            setting,
            "-cp",
            ".:" + Shell.ROOT + "/launcher/dist/target/canele/lib/*:" + Shell.PROGRAMS,
            RankMain.class.getName(),
            Describe.class.getName());
    return shell.run(command);
  }

  private void carry(String artifact, Build build) throws Exception {
    Path bundles = shell.directory().resolve("org/canele/launcher/catalog/bundles");
    Files.createDirectories(bundles);
    Files.move(build.writeIn(bundles), bundles.resolve("canele-" + artifact + ".jar"));
  }
}
