package org.canele.benchmarks.start;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.canele.benchmarks.report.Grid;
import org.canele.benchmarks.suite.Rig;
import org.canele.benchmarks.suite.Suite;
import org.canele.benchmarks.suite.Topic;
import org.canele.benchmarks.work.Figures;

/** The whole time of a job that says hello, from class files, beside that of a bare JVM. */
public final class StartUp implements Suite {
  private static final int SAVING = 3;

  private record Program(String title, List<String> command) {}

  @Override
  public List<Topic> topics() {
    return List.of(new Topic("start-up", "a job of two ranks that says hello, beside a bare JVM"));
  }

  @Override
  public void run(Rig rig) throws IOException, InterruptedException {
    int runs = rig.plan().effort().withRepeatsDividedBy(SAVING).repeats();
    List<Program> programs = programs(rig);
    var ms = new double[programs.size()][runs];
    // The first run reads the files from disk.
    for (int run = rig.plan().effort().warmUp().isZero() ? 0 : -1; run < runs; run++) {
      for (int i = 0; i < ms.length; i++) {
        ms[i][Math.max(run, 0)] = time(rig, programs.get(i));
      }
    }
    var table =
        new Grid("program", "fastest, ms", "median, ms", "times the bare JVM")
            .titled("Start-up: from the command to its end, the median of " + runs);
    for (int i = 0; i < ms.length; i++) {
      table.add(
          programs.get(i).title(),
          Figures.rounded(Arrays.stream(ms[i]).min().orElseThrow(), 0),
          Figures.rounded(Figures.median(ms[i]), 0),
          Figures.rounded(Figures.median(ms[i]) / Figures.median(ms[0]), 1));
    }
    rig.report().add(table);
  }

  private static List<Program> programs(Rig rig) throws IOException {
    Path classes = rig.scratch();
    for (Class<?> main : List.of(BareHello.class, MpiHello.class, SendRecvHello.class)) {
      Path file = classes.resolve(main.getName().replace('.', '/') + ".class");
      Files.createDirectories(requireNonNull(file.getParent()));
      try (InputStream code = main.getResourceAsStream(main.getSimpleName() + ".class")) {
        Files.copy(requireNonNull(code), file);
      }
    }
    String path = classes.toString();
    String java = Path.of(System.getProperty("java.home"), "bin", "java").toString();
    List<String> bare = List.of(java, "-cp", path, BareHello.class.getName());
    List<Program> programs = new ArrayList<>();
    programs.add(new Program("bare JVM", bare));
    List<String> byMpi = rig.job(2, List.of(), path, MpiHello.class);
    programs.add(new Program("2 ranks, MPI", byMpi));
    if (!rig.plan().mpiOnly()) {
      List<String> bySendRecv = rig.job(2, List.of(), path, SendRecvHello.class);
      programs.add(new Program("2 ranks, sendrecv", bySendRecv));
    }
    return programs;
  }

  private static double time(Rig rig, Program program) throws IOException, InterruptedException {
    long startNs = System.nanoTime();
    String output = rig.output(program.command());
    long ns = System.nanoTime() - startNs;
    if (output.lines().noneMatch(BareHello.GREETING::equals)) {
      throw new IOException(program.title() + " did not greet, but said: " + output);
    }
    return ns / 1e6;
  }
}
