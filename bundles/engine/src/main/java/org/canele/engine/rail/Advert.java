package org.canele.engine.rail;

import java.util.LinkedHashMap;
import java.util.Map;

/**
 * What one engine tells another over the control link. Its own entries have names that start with
 * {@code #}; the others are endpoints.
 *
 * @param incarnation tells a restarted engine from the one that had its rank before; never 0
 * @param silentRail the last rail that the writer closed for silence, by the reader's number, or 0
 * @param stopped whether the writer has shut down
 */
public record Advert(
    long incarnation, Map<String, String> addresses, int silentRail, boolean stopped) {
  private static final String INCARNATION = "#incarnation";
  private static final String SILENT_RAIL = "#silent";
  private static final String STOPPED = "#stopped";

  /**
   * Reads what {@link #entries} wrote.
   *
   * @throws NumberFormatException if it did not
   */
  public static Advert of(Map<String, String> entries) {
    Map<String, String> addresses = new LinkedHashMap<>(entries);
    addresses.keySet().removeIf(name -> name.startsWith("#"));
    return new Advert(
        Long.parseLong(entries.getOrDefault(INCARNATION, "")),
        addresses,
        Integer.parseInt(entries.getOrDefault(SILENT_RAIL, "0")),
        entries.containsKey(STOPPED));
  }

  Map<String, String> entries() {
    Map<String, String> entries = new LinkedHashMap<>(addresses);
    entries.put(INCARNATION, Long.toString(incarnation));
    entries.put(SILENT_RAIL, Integer.toString(silentRail));
    if (stopped) {
      entries.put(STOPPED, "");
    }
    return entries;
  }
}
