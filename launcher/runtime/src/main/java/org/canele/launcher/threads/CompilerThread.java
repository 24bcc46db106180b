package org.canele.launcher.threads;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.File;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * The first thread of one of HotSpot's compilers, as Linux shows it. The JDK has no API that tells
 * whether a compilation is under way.
 */
final class CompilerThread {
  /** A thread's {@code stat} file has its name, cut to 15 characters, and then its state. */
  private static final String NAME_END = " CompilerThre) ";

  private static final int HEAD_BYTES = 48;

  /** The JVM starts its compilers before any thread of the program's. */
  private static final int MAX_SEARCHED = 512;

  private final File stat;

  private CompilerThread(File stat) {
    this.stat = stat;
  }

  /** Returns one for each compiler that the JVM has, and none on another system. */
  static List<CompilerThread> findAll() {
    List<CompilerThread> found = new ArrayList<>();
    find("C1").ifPresent(found::add);
    find("C2").ifPresent(found::add);
    return found;
  }

  /** Takes {@code C1} or {@code C2}. */
  static Optional<CompilerThread> find(String compiler) {
    File[] threads = new File("/proc/self/task").listFiles();
    for (int i = 0; threads != null && i < Math.min(threads.length, MAX_SEARCHED); i++) {
      CompilerThread thread = new CompilerThread(new File(threads[i], "stat"));
      if (thread.head().contains("(" + compiler + NAME_END)) {
        return Optional.of(thread);
      }
    }
    return Optional.empty();
  }

  /** Tells whether it is running, or waiting for a core. */
  boolean isBusy() {
    return head().contains(NAME_END + "R");
  }

  private String head() {
    try (InputStream in = new FileInputStream(stat)) {
      return new String(in.readNBytes(HEAD_BYTES), ISO_8859_1);
    } catch (IOException ended) {
      return "";
    }
  }
}
