package org.canele.benchmarks.work;

import java.util.Locale;

/** Writes measurements with three digits and their unit. */
public final class Figures {
  private Figures() {}

  /** Returns a time in nanoseconds, microseconds or milliseconds. */
  public static String time(double ns) {
    if (ns < 999.5) {
      return of(ns, "ns");
    }
    return ns < 999_500 ? of(ns / 1e3, "us") : of(ns / 1e6, "ms");
  }

  /** Returns the rate of messages that take this long each. */
  public static String rate(double ns) {
    return of(1e3 / ns, "M/s");
  }

  /** Returns the bandwidth of moving these bytes in this time. */
  public static String bandwidth(long bytes, double ns) {
    return of(bytes / ns, "GB/s");
  }

  /** Returns a value with any unit. */
  public static String of(double value, String unit) {
    return String.format(Locale.ROOT, value < 100 ? "%.3g %s" : "%.0f %s", value, unit);
  }
}
