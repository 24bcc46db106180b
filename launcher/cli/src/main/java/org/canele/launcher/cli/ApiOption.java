package org.canele.launcher.cli;

import java.util.Optional;
import org.canele.launcher.syntax.Syntax;
import org.jspecify.annotations.Nullable;

/** The option {@code --api}. */
final class ApiOption {
  private @Nullable String name;

  void declare(Syntax syntax) {
    syntax.text(
        "--api",
        "NAME",
        "Which package mpi the program sees: openmpi or mpj. Default: told from the program, or else openmpi.",
        value -> name = value);
  }

  Optional<Api> named() {
    return Optional.ofNullable(name).map(Api::named);
  }
}
