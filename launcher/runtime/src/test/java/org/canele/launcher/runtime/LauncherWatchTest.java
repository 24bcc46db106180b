package org.canele.launcher.runtime;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Optional;
import org.canele.control.directory.JobDirectory;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class LauncherWatchTest {
  @Test
  void aRankWaitsUntilTheLauncherHasStarted(@TempDir Path path) throws Exception {
    JobDirectory directory = new JobDirectory(path);
    Files.createFile(directory.launcherStarting());

    // No launcher holds the lock, so the clean-up that would end this JVM is dropped.
    Thread rank =
        Thread.ofPlatform()
            .daemon()
            .start(() -> LauncherWatch.watch(directory, _ -> Optional.empty(), _ -> {}));

    assertThat(rank.join(Duration.ofMillis(200))).isFalse();
    Files.delete(directory.launcherStarting());
    assertThat(rank.join(Duration.ofSeconds(30))).isTrue();
  }
}
