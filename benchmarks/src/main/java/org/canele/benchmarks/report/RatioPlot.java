package org.canele.benchmarks.report;

import java.io.IOException;
import java.nio.file.Path;
import java.util.DoubleSummaryStatistics;
import java.util.List;
import org.canele.benchmarks.contest.Contestant;
import org.canele.benchmarks.contest.Result;
import org.canele.benchmarks.work.Figures;
import org.jfree.chart.axis.CategoryAxis;
import org.jfree.chart.labels.ItemLabelAnchor;
import org.jfree.chart.labels.ItemLabelPosition;
import org.jfree.chart.labels.StandardCategoryItemLabelGenerator;
import org.jfree.chart.plot.CategoryPlot;
import org.jfree.chart.plot.PlotOrientation;
import org.jfree.chart.renderer.category.BarRenderer;
import org.jfree.chart.renderer.category.StandardBarPainter;
import org.jfree.chart.ui.TextAnchor;
import org.jfree.data.category.CategoryDataset;
import org.jfree.data.category.DefaultCategoryDataset;

/** Draws each row's ratios as bars. A loss goes as far to the left as a like win to the right. */
final class RatioPlot {
  private static final int ROW_HEIGHT = 28;
  private static final int MARGINS = 140;

  /** The part of the axis that is added at each end, for the numbers beside the longest bars. */
  private static final double LABEL_ROOM = 0.06;

  private static final class RatioLabels extends StandardCategoryItemLabelGenerator {
    private static final long serialVersionUID = 1;

    @Override
    public String generateLabel(CategoryDataset bars, int row, int column) {
      return Figures.ratio(Math.pow(2, bars.getValue(row, column).doubleValue()));
    }
  }

  private RatioPlot() {}

  /** Writes results that all have a ratio as a PNG file. */
  static void write(List<Result> results, String machine, Path file) throws IOException {
    var bars = new DefaultCategoryDataset();
    var span = new DoubleSummaryStatistics();
    for (Result result : results) {
      for (Contestant own : Losses.rated(result).toList()) {
        double length = Charts.log2(result.ratio(own).orElseThrow());
        bars.addValue(length, own.name(), result.title());
        span.accept(length);
      }
    }
    var titles = new CategoryAxis();
    titles.setTickLabelFont(Charts.SMALL);
    titles.setMaximumCategoryLabelWidthRatio(0.5f);
    titles.setLowerMargin(0.005);
    titles.setUpperMargin(0.005);
    double room = LABEL_ROOM * (Math.max(span.getMax(), 1) - Math.min(span.getMin(), -1));
    var ratios =
        Charts.ratioAxis(
            "times faster than the best C MPI; to the left of 1, Canele is slower",
            span.getMin() - room,
            span.getMax() + room);
    var plot = new CategoryPlot(bars, titles, ratios, renderer(bars));
    plot.setOrientation(PlotOrientation.HORIZONTAL);
    plot.setRangeGridlinePaint(Charts.GRID);
    plot.addRangeMarker(Charts.par());
    int height = MARGINS + ROW_HEIGHT * results.size();
    Charts.write(plot, "Canele beside the best C MPI", machine, height, file);
  }

  private static BarRenderer renderer(CategoryDataset bars) {
    var renderer = new BarRenderer();
    renderer.setBarPainter(new StandardBarPainter());
    renderer.setShadowVisible(false);
    renderer.setItemMargin(0);
    for (int series = 0; series < bars.getRowCount(); series++) {
      renderer.setSeriesPaint(series, Charts.colour(bars.getRowKey(series).toString()));
    }
    renderer.setDefaultItemLabelGenerator(new RatioLabels());
    renderer.setDefaultItemLabelsVisible(true);
    renderer.setDefaultPositiveItemLabelPosition(
        new ItemLabelPosition(ItemLabelAnchor.OUTSIDE3, TextAnchor.CENTER_LEFT));
    renderer.setDefaultNegativeItemLabelPosition(
        new ItemLabelPosition(ItemLabelAnchor.OUTSIDE9, TextAnchor.CENTER_RIGHT));
    return renderer;
  }
}
