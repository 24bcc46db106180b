package org.canele.tests.swap.rank;

import java.io.File;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import javax.management.ObjectName;

/**
 * What a process holds outside its heap.
 *
 * @param mappings of files that are named after a job, or lie in its directory
 * @param nativeBytes of arenas and direct buffers, as the JVM's native memory tracking has them
 */
public record Resources(long threads, long descriptors, long mappings, long nativeBytes) {
  static Resources measure() throws Exception {
    System.gc();
    Object report =
        ManagementFactory.getPlatformMBeanServer()
            .invoke(
                new ObjectName("com.sun.management:type=DiagnosticCommand"),
                "vmNativeMemory",
                new Object[] {new String[] {"summary", "scale=1"}},
                new String[] {String[].class.getName()});
    Matcher other = Pattern.compile("Other \\(reserved=(\\d+)").matcher(report.toString());
    if (!other.find()) {
      throw new AssertionError(report);
    }
    return new Resources(
        ManagementFactory.getThreadMXBean().getThreadCount(),
        new File("/proc/self/fd").list().length,
        Files.readAllLines(Path.of("/proc/self/maps")).stream()
            .filter(mapping -> mapping.matches(".*/canele-\\d+.*"))
            .count(),
        Long.parseLong(other.group(1)));
  }

  /** Reads what a rank answered. */
  public static Resources parse(String text) {
    long[] numbers = Arrays.stream(text.split(" ")).mapToLong(Long::parseLong).toArray();
    return new Resources(numbers[0], numbers[1], numbers[2], numbers[3]);
  }

  String toText() {
    return threads + " " + descriptors + " " + mappings + " " + nativeBytes;
  }
}
