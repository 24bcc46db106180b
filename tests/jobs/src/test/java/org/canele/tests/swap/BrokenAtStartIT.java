package org.canele.tests.swap;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import org.canele.tests.jobs.Result;
import org.canele.tests.jobs.Shell;
import org.canele.tests.jobs.programs.Describe;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** Other builds take the place of the runtime jar's, by coming first on the boot class path. */
class BrokenAtStartIT {
  @RegisterExtension final Shell shell = new Shell();

  @Test
  void aNamedStrategyThatDoesNotStartIsNotQuietlyReplaced() throws Exception {
    carry("strategies-default", new Build("strategies-default").header("Service-Component", "no"));

    Result result = shell.run("-n 1 -J-Xbootclasspath/a:. --strategy default", Describe.class);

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

    assertThat(shell.run("-n 1 -J-Xbootclasspath/a:.", Describe.class).lines())
        .contains("drivers [shm]");
  }

  private void carry(String artifact, Build build) throws Exception {
    Path bundles = shell.directory().resolve("org/canele/launcher/runtime/bundles");
    Files.createDirectories(bundles);
    Files.move(build.writeIn(bundles), bundles.resolve("canele-" + artifact + ".jar"));
  }
}
