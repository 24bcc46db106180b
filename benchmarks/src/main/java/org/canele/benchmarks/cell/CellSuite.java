package org.canele.benchmarks.cell;

import java.io.IOException;
import java.util.List;
import java.util.Locale;
import org.canele.benchmarks.report.Grid;
import org.canele.benchmarks.suite.Rig;
import org.canele.benchmarks.suite.Suite;
import org.canele.benchmarks.suite.Topic;
import org.canele.cell.CellConfig;

/** Prints the published figures of the Cell Broadband Engine beside the simulator's. */
public final class CellSuite implements Suite {
  private static final String KISTLER = "Kistler et al., IEEE Micro, 2006";

  @Override
  public List<Topic> topics() {
    return List.of(new Topic("cell", "The simulated Cell, beside the published figures."));
  }

  @Override
  public void run(Rig rig) throws IOException, InterruptedException {
    Calibration hardware = new Calibration(CellConfig.DEFAULT);
    Grid grid = new Grid("Cell", "published", "simulated", "difference", "source");
    add(grid, "issuing a DMA", "under ", 4, hardware.issueNs(), "ns");
    add(grid, "DMA of one cache line", "under ", 100, hardware.lineNs(), "ns");
    add(grid, "point to point, batched DMAs of 4 KiB", "", 25.6, hardware.pointToPoint(), "GB/s");
    add(grid, "all SPEs, in pairs", "almost ", 200, hardware.allSpes(), "GB/s");
    rig.print(grid.toString());
  }

  private static void add(
      Grid grid, String quantity, String bound, double published, double simulated, String unit) {
    grid.add(
        quantity,
        bound + String.valueOf(published).replaceAll("\\.0$", "") + " " + unit,
        String.format(Locale.ROOT, "%.2f %s", simulated, unit),
        difference(published, simulated),
        KISTLER);
  }

  private static String difference(double published, double simulated) {
    return String.format(Locale.ROOT, "%+.0f%%", 100 * (simulated / published - 1));
  }
}
