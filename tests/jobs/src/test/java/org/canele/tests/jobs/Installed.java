package org.canele.tests.jobs;

import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;

/** For tests that need a program which a machine with only a JDK and Maven lacks. */
public final class Installed {
  private Installed() {}

  /** Skips the test without the file, except in CI, where it goes on and fails. */
  public static void assume(Path file, String debianPackages) {
    assume(Files.exists(file), file.toString(), debianPackages);
  }

  /** The same for a program on the path. */
  public static void assume(String program, String debianPackage) {
    assume(
        Stream.of(System.getenv("PATH").split(":"))
            .anyMatch(directory -> Files.isExecutable(Path.of(directory, program))),
        program,
        debianPackage);
  }

  private static void assume(boolean present, String what, String debianPackages) {
    assumeTrue(
        present || System.getenv("CI") != null,
        "needs " + what + ": sudo apt-get install " + debianPackages);
  }
}
