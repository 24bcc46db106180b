package org.canele.launcher.cli;

import java.util.Arrays;
import java.util.Locale;
import java.util.stream.Collectors;
import org.canele.launcher.message.SetupFailure;

/**
 * The two MPI APIs. Both define the package {@code mpi}, so a program can have only one on its
 * class path.
 */
enum Api {
  OPENMPI,
  MPJ;

  /** Returns the one that {@code --api} names. */
  static Api named(String name) {
    for (Api api : values()) {
      if (api.option().equalsIgnoreCase(name.strip())) {
        return api;
      }
    }
    String choices = Arrays.stream(values()).map(Api::option).collect(Collectors.joining(", "));
    throw SetupFailure.of("unknown API '" + name + "'; the choices are " + choices);
  }

  /** Returns the installation's directory that holds its jar. */
  String directory() {
    return "api/" + option();
  }

  String option() {
    return name().toLowerCase(Locale.ROOT);
  }
}
