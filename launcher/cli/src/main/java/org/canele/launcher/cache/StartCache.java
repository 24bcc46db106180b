package org.canele.launcher.cache;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;

/**
 * The ahead-of-time caches of one installation on one JDK. Each kind of JVM has its own file,
 * because a JVM loads everything in its cache. The entry script or the self-contained jar names the
 * directory after checksums of the jars and the JDK. Otherwise a JVM would run a cache's old
 * classes after the jars have changed.
 *
 * @param stamp the modification time of the runtime jar, which each cache file is given too. Some
 *     JDKs ignore a cache once a jar's time has changed, as after a copy, so a file with another
 *     time is created again.
 */
public record StartCache(Path directory, FileTime stamp) {
  /** The system property that names the directory. */
  public static final String DIRECTORY = "canele.cache";

  /** The system property that names the cache file which one rank of a training job records. */
  static final String RECORDING = "canele.cache.output";

  static final String SUFFIX = ".aot";

  /** The name of the list of methods that the JIT inlines, as a resource and in the directory. */
  static final String INLINED = "inlined-methods";

  private static final String RELOCATION = "-XX:ArchiveRelocationMode=";

  /**
   * The JVM refuses to start with both a cache and one of these options. An options file counts
   * too, because it may contain any of them.
   */
  private static final List<String> CONFLICTING_OPTIONS =
      List.of("-Xshare", "-XX:Shared", "-XX:AOT", "-XX:ArchiveClasses", "-XX:VMOptionsFile", " @");

  /** Returns the cache of the installation that has this runtime jar. */
  public static StartCache of(Path jar) throws IOException {
    String directory =
        requireNonNull(System.getProperty(DIRECTORY), "the entry script sets " + DIRECTORY);
    return new StartCache(Path.of(directory), Files.getLastModifiedTime(jar));
  }

  /** Returns the file of one kind of JVM. */
  public Path file(String kind) {
    return directory.resolve(kind + SUFFIX);
  }

  /** Returns the list of the methods that the JIT inlines, which is stored before any cache. */
  public Path inlinedMethods() {
    return directory.resolve(INLINED);
  }

  /** Tells whether the file of that kind is ready. Archives keep times only to the second. */
  boolean has(String kind) {
    return file(kind).toFile().isFile()
        && file(kind).toFile().lastModified() / 1000 == stamp.to(TimeUnit.SECONDS);
  }

  /**
   * Returns the options that give a rank its cache, if the cache is ready and the user's JVM
   * options, {@code chosen}, do not conflict with it.
   */
  public List<String> rankOptions(String kind, String chosen) {
    for (String rival : CONFLICTING_OPTIONS) {
      if ((" " + chosen).contains(rival)) {
        return List.of();
      }
    }
    if (!has(kind)) {
      return List.of();
    }
    // Logging is off because with some options, such as ZGC, the JVM ignores the cache and says so
    // on standard output.
    List<String> options =
        new ArrayList<>(List.of("-XX:AOTCache=" + file(kind), "-Xlog:aot*=off,cds*=off"));
    // The user's own value may be in an environment variable, which these options would override.
    if (!chosen.contains(RELOCATION)) {
      options.add(RELOCATION + 0);
    }
    return options;
  }

  /** Returns the options with which a rank of a training job records a cache, or else none. */
  public static List<String> recording() {
    String file = System.getProperty(RECORDING);
    return file == null ? List.of() : Training.rankRecordingOptions(file);
  }
}
