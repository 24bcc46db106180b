package org.canele.benchmarks.report;

import java.util.ArrayList;
import java.util.List;

/** A Markdown table that also reads well in a terminal. Columns after the first align right. */
public final class Grid {
  private final List<List<String>> rows = new ArrayList<>();

  /** Starts a table with these heads. */
  public Grid(String... heads) {
    rows.add(List.of(heads));
  }

  /** Adds a row, with a cell for each head. */
  public Grid add(String... cells) {
    rows.add(List.of(cells));
    return this;
  }

  @Override
  public String toString() {
    var widths = new int[rows.getFirst().size()];
    List<String> rule = new ArrayList<>();
    for (int i = 0; i < widths.length; i++) {
      for (List<String> row : rows) {
        widths[i] = Math.max(widths[i], row.get(i).length());
      }
      widths[i] = Math.max(widths[i], 2);
      rule.add("-".repeat(widths[i] - 1) + (i == 0 ? "-" : ":"));
    }
    var lines = new ArrayList<>(rows);
    lines.add(1, rule);
    var text = new StringBuilder();
    for (List<String> row : lines) {
      for (int i = 0; i < widths.length; i++) {
        String padding = " ".repeat(widths[i] - row.get(i).length());
        text.append("| ").append(i == 0 ? row.get(i) + padding : padding + row.get(i)).append(' ');
      }
      text.append("|\n");
    }
    return text.toString();
  }
}
