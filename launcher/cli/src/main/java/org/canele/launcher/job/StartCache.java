package org.canele.launcher.job;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;

/** The classes that {@code canele cache} has stored, with which a rank starts sooner. */
final class StartCache {
  /** The JVM refuses to start with both the cache and one of these. A file may hold any of them. */
  private static final Pattern RIVAL =
      Pattern.compile("-Xshare|-XX:(Shared|AOT|ArchiveClasses|VMOptionsFile)|(^|\\s)@");

  private StartCache() {}

  /** Returns the options that give a rank the cache, if it has one and {@code chosen} allows. */
  static List<String> rankOptions(String chosen) {
    String directory = System.getProperty("canele.cache");
    if (directory == null || RIVAL.matcher(chosen).find()) {
      return List.of();
    }
    Path file = Path.of(directory, "rank.aot");
    // With some options, such as ZGC, the JVM does without, and says so on standard output.
    return Files.exists(file)
        ? List.of("-XX:AOTCache=" + file, "-Xlog:aot*=off,cds*=off")
        : List.of();
  }
}
