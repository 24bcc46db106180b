package org.canele.benchmarks.report;

import java.awt.BasicStroke;
import java.awt.Color;
import java.io.IOException;
import java.nio.file.Path;
import java.text.DecimalFormat;
import java.text.DecimalFormatSymbols;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.canele.benchmarks.contest.Contestant;
import org.canele.benchmarks.contest.Result;
import org.canele.benchmarks.work.Transport;
import org.jfree.chart.ChartUtils;
import org.jfree.chart.JFreeChart;
import org.jfree.chart.axis.CategoryAxis;
import org.jfree.chart.axis.CategoryLabelPositions;
import org.jfree.chart.axis.LogAxis;
import org.jfree.chart.axis.NumberTickUnit;
import org.jfree.chart.plot.CategoryPlot;
import org.jfree.chart.plot.CombinedDomainCategoryPlot;
import org.jfree.chart.renderer.category.LineAndShapeRenderer;
import org.jfree.data.category.DefaultCategoryDataset;

/** Draws the latency sweep: a panel for each transport, and a line for each contestant. */
public final class Plot {
  private static final int WIDTH = 1100;
  private static final int PANEL_HEIGHT = 420;
  private static final int MARGINS = 130;
  private static final List<Integer> COLOURS =
      List.of(0x0072B2, 0x009E73, 0x666666, 0xD55E00, 0xE69F00, 0xCC79A7, 0x56B4E9);

  /** Numbers the contestants by name, so that each has one colour and one entry in the legend. */
  private final Map<String, Integer> numbers = new LinkedHashMap<>();

  private Plot() {}

  /** Writes the results as a PNG file. */
  public static void write(List<Result> sweep, String machine, Path file) throws IOException {
    var sizes = new CategoryAxis("message size");
    sizes.setCategoryLabelPositions(CategoryLabelPositions.UP_45);
    var panels = new CombinedDomainCategoryPlot(sizes);
    panels.setGap(20);
    var plot = new Plot();
    for (Transport transport : Transport.values()) {
      List<Result> results = sweep.stream().filter(r -> r.transport() == transport).toList();
      if (!results.isEmpty()) {
        panels.add(plot.panel(transport, results));
      }
    }
    var chart = new JFreeChart("Latency on " + machine, panels);
    chart.setBackgroundPaint(Color.WHITE);
    int height = MARGINS + PANEL_HEIGHT * panels.getSubplots().size();
    ChartUtils.saveChartAsPNG(file.toFile(), chart, WIDTH, height);
  }

  private CategoryPlot panel(Transport transport, List<Result> results) {
    var points = new DefaultCategoryDataset();
    var lines = new LineAndShapeRenderer(true, false);
    for (Contestant contestant : results.getFirst().contestants()) {
      if (Double.isNaN(results.getFirst().bestNs(contestant))) {
        continue;
      }
      style(lines, points.getRowCount(), contestant);
      for (Result result : results) {
        double us = result.bestNs(contestant) / 1e3;
        points.addValue(us, contestant.name(), size(result.workload().bytes()));
      }
    }
    var times = new LogAxis(transport + ": half a round trip in microseconds (lower is better)");
    times.setNumberFormatOverride(
        new DecimalFormat("#,##0.##", DecimalFormatSymbols.getInstance(Locale.ROOT)));
    times.setTickUnit(new NumberTickUnit(1, new DecimalFormat(), 9));
    times.setMinorTickMarksVisible(true);
    var panel = new CategoryPlot(points, null, times, lines);
    panel.setDomainGridlinesVisible(true);
    panel.setRangeGridlinePaint(Color.GRAY);
    return panel;
  }

  private void style(LineAndShapeRenderer lines, int line, Contestant contestant) {
    String name = contestant.name();
    lines.setSeriesVisibleInLegend(line, !numbers.containsKey(name));
    int number = numbers.computeIfAbsent(name, _ -> numbers.size());
    lines.setSeriesPaint(line, new Color(COLOURS.get(number % COLOURS.size())));
    lines.setSeriesStroke(line, new BasicStroke(contestant.peer() ? 1.5f : 3f));
  }

  private static String size(int bytes) {
    if (bytes >= 1 << 20) {
      return (bytes >> 20) + " MiB";
    }
    return bytes >= 1 << 10 ? (bytes >> 10) + " KiB" : bytes + " B";
  }
}
