package org.canele.tests.jobs;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.List;
import org.canele.tests.jobs.programs.OnCue;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A rank that can open no more files, which its peers must not take for a paused one. */
class DescriptorsIT {
  @RegisterExtension final Shell shell = new Shell();

  @ParameterizedTest
  @ValueSource(strings = {"hoard send receive", "hoard receive send"})
  void callsEndAndNameTheLimitWhetherItSendsOrReceives(String arguments) throws Exception {
    String options = "-n 3 --drivers tcp -Dcanele.engine.unreachable.seconds=1";
    ProcessBuilder command = shell.job(options, OnCue.class, arguments.split(" "));
    command.command().addAll(0, List.of("sh", "-c", "ulimit -n 300 && exec \"$@\"", "sh"));
    Running job = shell.start(command);
    job.awaitLines(3);

    shell.write("go0", "");
    shell.write("go1", "");

    assertThat(job.finish(Duration.ofSeconds(60)).out().lines())
        .hasSize(3 + 4)
        .anyMatch(line -> line.contains("failed with PEER_GONE") && line.contains("ulimit -n"));
  }
}
