package org.canele.launcher.runtime;

import java.io.InputStream;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;

/** The bundles that the runtime jar carries, by their short names. */
public final class Catalog {
  /** The drivers. */
  public static final List<String> DRIVERS = List.of("shm", "tcp");

  /** The strategies. */
  public static final List<String> STRATEGIES = List.of("default", "aggreg");

  private Catalog() {}

  /** Each comes after those whose services it uses, so that nothing is bound twice. */
  static List<String> inStartOrder() {
    return Stream.of(
            List.of("scr", "control"),
            DRIVERS,
            STRATEGIES,
            List.of("engine", "sendrecv-provider", "sendrecv"))
        .flatMap(List::stream)
        .toList();
  }

  static InputStream open(String bundle) {
    return Objects.requireNonNull(
        Catalog.class.getResourceAsStream("bundles/" + bundle + ".jar"),
        "the runtime jar lacks the bundle " + bundle);
  }
}
