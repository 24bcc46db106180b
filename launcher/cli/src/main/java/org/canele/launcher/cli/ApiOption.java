package org.canele.launcher.cli;

import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The option {@code --api}. */
final class ApiOption {
  @Option(
      names = "--api",
      paramLabel = "NAME",
      description =
          "Which package mpi the program sees: openmpi or mpj. Default: told from the program, or else openmpi.")
  private @Nullable String name;

  Optional<Api> named() {
    return Optional.ofNullable(name).map(Api::named);
  }
}
