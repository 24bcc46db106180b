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
    // This cache has no profiles, but a thread would look for those of each class.
    return Files.exists(file)
        ? List.of("-XX:AOTCache=" + file, "-Xlog:aot*=off,cds*=off", "-XX:-AOTReplayTraining")
        : List.of();
  }

  /** Returns the option with which one rank of the job of {@code canele cache} makes the cache. */
  static List<String> recording() {
    String file = System.getProperty("canele.cache.output");
    return file == null ? List.of() : List.of("-XX:AOTCacheOutput=" + file);
  }
}
