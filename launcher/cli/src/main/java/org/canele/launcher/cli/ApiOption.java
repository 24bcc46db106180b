package org.canele.launcher.cli;

import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The option {@code --api}. */
final class ApiOption {
  @Option(
      names = "--api",
      paramLabel = "NAME",
      description = "Which package mpi the program sees: openmpi.")
  private @Nullable String name;

  Api chosen() {
    return name == null ? Api.OPENMPI : Api.named(name);
  }
}
