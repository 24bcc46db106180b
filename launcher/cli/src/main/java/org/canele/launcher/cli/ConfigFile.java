package org.canele.launcher.cli;

import java.io.IOException;
import java.io.StringReader;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import org.canele.CaneleException;
import org.canele.launcher.host.Configuration;
import org.canele.launcher.message.SetupFailure;

/** Reads a properties file one entry at a time, so that a mistake can be named by its line. */
final class ConfigFile {

  private ConfigFile() {}

  /** Sets the file's entries in {@code configuration}, and returns them. */
  static Map<String, String> read(Path file, Configuration configuration) {
    List<String> lines =
        TextFile.lines(file, "configuration file").stream().map(ConfigFile::uncommented).toList();
    Map<String, String> entries = new LinkedHashMap<>();
    int first = 0;
    while (first < lines.size()) {
      int last = lastLineOfEntry(lines, first);
      try {
        Properties entry = new Properties();
        entry.load(new StringReader(String.join("\n", lines.subList(first, last + 1))));
        for (String key : entry.stringPropertyNames()) {
          refuseQuotes(entry.getProperty(key));
          configuration.set(key, entry.getProperty(key));
          configuration.checkKind(key);
          entries.put(key, entry.getProperty(key));
        }
      } catch (CaneleException | IllegalArgumentException | IOException wrong) {
        throw SetupFailure.of(file + ", line " + (first + 1) + ": " + wrong.getMessage());
      }
      first = last + 1;
    }
    return entries;
  }

  /** To {@link Properties}, a comment after a path would be part of that path. */
  private static String uncommented(String line) {
    return line.split(" #", 2)[0].strip();
  }

  /** So would quotes. */
  private static void refuseQuotes(String value) {
    if (value.startsWith("\"") || value.startsWith("'")) {
      throw SetupFailure.of("write " + value + " without quotes");
    }
  }

  private static int lastLineOfEntry(List<String> lines, int first) {
    boolean comment = lines.get(first).startsWith("#") || lines.get(first).startsWith("!");
    int last = first;
    while (!comment && last + 1 < lines.size() && continues(lines.get(last))) {
      last++;
    }
    return last;
  }

  private static boolean continues(String line) {
    return line.replace("\\\\", "").endsWith("\\");
  }
}
