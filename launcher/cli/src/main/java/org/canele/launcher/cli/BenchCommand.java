package org.canele.launcher.cli;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import org.canele.launcher.job.Jvm;
import org.canele.launcher.program.ClassPath;
import picocli.CommandLine.Command;

@Command(
    preprocessor = PassThrough.TakeAll.class,
    description = "Measure Canele beside the C MPI libraries that are installed.")
final class BenchCommand extends PassThrough implements Callable<Integer> {
  @Override
  public Integer call() throws IOException, InterruptedException {
    List<String> command = new ArrayList<>();
    command.add(Jvm.tool("java"));
    command.add("-D" + Installation.COMMAND + "=" + Installation.command());
    command.add(
        "-Dcanele.benchmarks.jar=" + Installation.home().resolve("bench/canele-benchmarks.jar"));
    command.add("-cp");
    command.add(
        new ClassPath(Installation.jars("bench", "cli", "lib", Api.OPENMPI.directory()), List.of())
            .toString());
    command.add("org.canele.benchmarks.Bench");
    command.addAll(arguments);
    ProcessBuilder bench = new ProcessBuilder(command);
    // An edit made during a long run must not change the code that is being measured.
    bench.environment().put("CANELE_NO_BUILD", "1");
    return Jvm.runToEnd(bench);
  }
}
