package org.canele.launcher.program;

import java.nio.file.Path;
import java.util.List;
import org.canele.CaneleException;
import org.canele.launcher.message.SetupFailure;

/** A source file does not compile. Nothing has been printed, since another API may suit it. */
public final class CompileErrors extends RuntimeException {
  private static final long serialVersionUID = 1;

  private final String[] errors;

  CompileErrors(Path file, List<?> errors) {
    super(file + " does not compile");
    this.errors = errors.stream().map(Object::toString).toArray(String[]::new);
  }

  /** Returns the number of errors. */
  public int count() {
    return errors.length;
  }

  /** Prints the errors, and returns the failure to end with. */
  public CaneleException report() {
    List.of(errors).forEach(System.err::println);
    return SetupFailure.of(String.valueOf(getMessage()));
  }
}
