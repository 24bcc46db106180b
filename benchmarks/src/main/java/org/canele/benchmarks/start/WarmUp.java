package org.canele.benchmarks.start;

import java.io.IOException;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import org.canele.benchmarks.report.Grid;
import org.canele.benchmarks.start.ColdRanks.Work;
import org.canele.benchmarks.suite.Rig;
import org.canele.benchmarks.suite.Suite;
import org.canele.benchmarks.suite.Topic;
import org.canele.benchmarks.work.Effort;
import org.canele.benchmarks.work.Figures;
import org.canele.benchmarks.work.Transport;

/** How much of a new job's first second goes to code that is not yet compiled. */
public final class WarmUp implements Suite {
  private static final int SAVING = 10;

  @Override
  public List<Topic> topics() {
    return List.of(
        new Topic(
            "warm-up",
            "how much of a job's first second is lost (shm only)",
            List.of(Transport.SHM)));
  }

  @Override
  public void run(Rig rig) throws IOException, InterruptedException {
    Effort effort = rig.plan().effort();
    int jobs = effort.withRepeatsDividedBy(SAVING).repeats();
    Duration span = effort.warmUp().isZero() ? Duration.ZERO : Duration.ofSeconds(1);
    var table =
        new Grid("through MPI", "first second", "warm", "warm-up, %", "least, %", "most, %")
            .titled("Warm-up: the part of the first second that is lost, the median of " + jobs);
    for (Work work : Work.values()) {
      rig.progress("shm: " + work.title + " in a new job");
      List<String> job =
          rig.job(2, List.of("--drivers", "shm"), ColdRanks.class, work.name(), span.toString());
      var coldNs = new double[jobs];
      var warmNs = new double[jobs];
      var lostPercent = new double[jobs];
      for (int i = 0; i < jobs; i++) {
        double[] ns = rig.figures(job, 2);
        coldNs[i] = ns[0];
        warmNs[i] = ns[1];
        lostPercent[i] = 100 * (1 - ns[1] / ns[0]);
      }
      Arrays.sort(lostPercent);
      table.add(
          work.title,
          Figures.time(Figures.median(coldNs)),
          Figures.time(Figures.median(warmNs)),
          Figures.rounded(Figures.median(lostPercent), 0),
          Figures.rounded(lostPercent[0], 0),
          Figures.rounded(lostPercent[jobs - 1], 0));
    }
    rig.report().add(table);
  }
}
