package org.canele.benchmarks.report;

import java.util.ArrayList;
import java.util.List;

/** A Markdown table that also reads well in a terminal. Columns after the first align right. */
public final class Grid {
  private final List<String> heads;
  private final List<List<Object>> rows = new ArrayList<>();
  private String title = "";

  /** Starts a table with these heads. */
  public Grid(String... heads) {
    this.heads = List.of(heads);
  }

  /** Sets the line that stands above it. */
  public Grid titled(String text) {
    title = text;
    return this;
  }

  /** Adds a row, with a cell for each head: a text, or a number, which stays one in JSON. */
  public Grid add(Object... cells) {
    rows.add(List.of(cells));
    return this;
  }

  /** Tells whether it has no rows. */
  public boolean isEmpty() {
    return rows.isEmpty();
  }

  String title() {
    return title;
  }

  List<String> heads() {
    return heads;
  }

  List<List<Object>> rows() {
    return rows;
  }

  @Override
  public String toString() {
    List<List<String>> lines = new ArrayList<>(List.of(heads));
    rows.forEach(row -> lines.add(row.stream().map(Object::toString).toList()));
    var widths = new int[heads.size()];
    List<String> rule = new ArrayList<>();
    for (int i = 0; i < widths.length; i++) {
      for (List<String> row : lines) {
        widths[i] = Math.max(widths[i], row.get(i).length());
      }
      widths[i] = Math.max(widths[i], 2);
      rule.add("-".repeat(widths[i] - 1) + (i == 0 ? "-" : ":"));
    }
    lines.add(1, rule);
    var text = new StringBuilder(title.isEmpty() ? "" : title + "\n\n");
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
