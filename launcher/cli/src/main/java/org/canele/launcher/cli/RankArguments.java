package org.canele.launcher.cli;

import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;

/** The arguments by which each rank of a job that was handed over reads the same options again. */
final class RankArguments {
  private static final String COMMAND = "rank";

  /** Precedes each argument, since a launcher would take a bare colon for its own. */
  private static final String ESCAPE = "+";

  private RankArguments() {}

  static List<String> wrap(List<String> original) {
    return Stream.concat(Stream.of(COMMAND), original.stream().map(word -> ESCAPE + word)).toList();
  }

  static boolean areWrapped(String[] given) {
    return given.length > 0 && given[0].equals(COMMAND);
  }

  static String[] unwrap(String[] given) {
    return Arrays.stream(given).skip(1).map(RankArguments::unescape).toArray(String[]::new);
  }

  private static String unescape(String word) {
    return word.startsWith(ESCAPE) ? word.substring(ESCAPE.length()) : word;
  }
}
