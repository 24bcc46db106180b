package org.canele.drivers.verbs.fabric;

import java.util.List;

/** The codes for the rate of a path, which are also those of {@code enum ibv_rate}. */
final class Rates {
  static final int FIRST_CODE = 2;

  /** In Gb/s, in the order of the codes. */
  static final List<String> GIGABITS =
      List.of(
          "2.5 10 30 5 20 40 60 80 120 14 56 112 168 25 100 200 300 28 50 400 600 800 1200"
              .split(" "));

  private Rates() {}

  static String describe(int code) {
    int index = code - FIRST_CODE;
    return index >= 0 && index < GIGABITS.size() ? GIGABITS.get(index) + " Gb/s" : "code " + code;
  }
}
