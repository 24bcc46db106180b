package org.canele.tests.jobs;

import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;

/** For tests that need a program which a machine with only a JDK and Maven lacks. */
public final class Installed {
  private Installed() {}

  /** Skips the test without the program, except in CI, where it goes on and fails. */
  public static void assume(String program, String debianPackage) {
    assumeTrue(
        System.getenv("CI") != null
            || Stream.of(System.getenv("PATH").split(":"))
                .anyMatch(directory -> Files.isExecutable(Path.of(directory, program))),
        "needs " + program + ": sudo apt-get install " + debianPackage);
  }
}
