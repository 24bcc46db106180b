package org.canele.benchmarks;

import java.util.Arrays;

/** Reads the names that users type. */
final class Names {
  private Names() {}

  /** Returns the choice that prints as {@code name}, or fails with a list of the choices. */
  static <T> T choose(String name, T[] choices) {
    for (T choice : choices) {
      if (choice.toString().equalsIgnoreCase(name)) {
        return choice;
      }
    }
    throw new IllegalArgumentException("'" + name + "' is not one of " + Arrays.toString(choices));
  }
}
