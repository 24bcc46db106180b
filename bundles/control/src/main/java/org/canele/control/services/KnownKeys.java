package org.canele.control.services;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.Collection;
import java.util.List;
import java.util.regex.Pattern;

/** The keys that the bundle's metatype describes. */
record KnownKeys(List<String> keys) {
  private static final String METATYPE = "/OSGI-INF/metatype/org.canele.xml";

  static KnownKeys read() {
    try (InputStream in = requireNonNull(KnownKeys.class.getResourceAsStream(METATYPE))) {
      return new KnownKeys(
          Pattern.compile("<AD id=\"([^\"]+)\"")
              .matcher(new String(in.readAllBytes(), UTF_8))
              .results()
              .map(found -> found.group(1))
              .toList());
    } catch (IOException failure) {
      throw new UncheckedIOException(failure);
    }
  }

  /** A group that has no known key, as in {@code canele.mine.port}, is someone else's driver's. */
  List<String> complaints(Collection<String> given) {
    return given.stream()
        .filter(key -> !keys.contains(key) && !siblings(key).isEmpty())
        .map(
            key ->
                "the unknown key '"
                    + key
                    + "' is ignored; the choices are "
                    + String.join(", ", siblings(key)))
        .toList();
  }

  private List<String> siblings(String key) {
    int groupEnd = key.indexOf('.', key.indexOf('.') + 1);
    return keys.stream().filter(known -> known.startsWith(key.substring(0, groupEnd + 1))).toList();
  }
}
