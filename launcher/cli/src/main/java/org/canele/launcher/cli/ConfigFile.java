package org.canele.launcher.cli;

import java.io.IOException;
import java.io.InputStream;
import java.io.StringReader;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import org.canele.CaneleException;
import org.canele.launcher.runtime.Configuration;
import org.canele.launcher.runtime.SetupFailure;

/** Reads a properties file one entry at a time, so that a mistake can be named by its line. */
final class ConfigFile {
  private static final int MOST_BYTES = 1 << 20;

  private ConfigFile() {}

  /** Sets the file's entries in {@code configuration}, and returns them. */
  static Map<String, String> read(Path file, Configuration configuration) {
    List<String> lines = text(file).lines().map(String::strip).toList();
    Map<String, String> entries = new LinkedHashMap<>();
    int first = 0;
    while (first < lines.size()) {
      int last = lastLineOfEntry(lines, first);
      try {
        Properties entry = new Properties();
        entry.load(new StringReader(String.join("\n", lines.subList(first, last + 1))));
        for (String key : entry.stringPropertyNames()) {
          configuration.set(key, entry.getProperty(key));
          entries.put(key, entry.getProperty(key));
        }
      } catch (CaneleException | IllegalArgumentException | IOException wrong) {
        throw SetupFailure.of(file + ", line " + (first + 1) + ": " + wrong.getMessage());
      }
      first = last + 1;
    }
    return entries;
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

  private static String text(Path file) {
    try (InputStream in = Files.newInputStream(file)) {
      byte[] bytes = in.readNBytes(MOST_BYTES + 1);
      if (bytes.length > MOST_BYTES) {
        throw SetupFailure.of(file + " is over 1 MiB, too large for a configuration file");
      }
      String text = StandardCharsets.UTF_8.newDecoder().decode(ByteBuffer.wrap(bytes)).toString();
      return text.startsWith("\uFEFF") ? text.substring(1) : text;
    } catch (NoSuchFileException missing) {
      throw SetupFailure.of("there is no file " + file);
    } catch (CharacterCodingException notUtf8) {
      throw SetupFailure.of(file + " is not UTF-8 text; save it as UTF-8");
    } catch (IOException failure) {
      throw SetupFailure.of("cannot read " + file + ": " + failure);
    }
  }
}
