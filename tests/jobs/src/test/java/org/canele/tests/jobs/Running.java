package org.canele.tests.jobs;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;

/** A command under way, and the files that take its output. */
public record Running(Process process, Path out, Path err) {
  private static final Duration PATIENCE = Duration.ofSeconds(100);

  public List<String> awaitLines(int count) {
    return await().atMost(PATIENCE).until(() -> Files.readAllLines(out), l -> l.size() >= count);
  }

  public Result finish() throws Exception {
    return finish(PATIENCE);
  }

  public Result finish(Duration patience) throws Exception {
    assertThat(process.waitFor(patience)).as("ended; stderr: %s", Files.readString(err)).isTrue();
    return new Result(process.exitValue(), Files.readString(out), Files.readString(err));
  }
}
