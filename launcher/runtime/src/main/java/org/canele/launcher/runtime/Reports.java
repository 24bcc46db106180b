package org.canele.launcher.runtime;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import java.util.UUID;
import org.canele.control.directory.JobDirectory;

/** Trouble at start-up, which usually strikes all ranks alike and should be told only once. */
public record Reports(JobDirectory directory) {
  /** Returns why {@code rank} could not start its program, if that is how it ended. */
  public Optional<String> failureOf(int rank) throws IOException {
    Path file = failureFile(rank);
    return Files.exists(file) ? Optional.of(Files.readString(file)) : Optional.empty();
  }

  /** Leaves the reason for the launcher, which prints that of the first rank to end. */
  void fail(int rank, String reason) {
    try {
      Files.write(failureFile(rank), reason.getBytes(UTF_8));
    } catch (IOException cannotLeave) {
      print(reason);
    }
  }

  void warnOnce(String warning) {
    UUID digest = UUID.nameUUIDFromBytes(warning.getBytes(UTF_8));
    try {
      Files.createFile(directory.path().resolve("warned-" + digest));
    } catch (FileAlreadyExistsException toldByAnother) {
      return;
    } catch (IOException cannotMark) {
      // Better told twice than never.
    }
    print(warning);
  }

  /** Prints a message of Canele's own. */
  public static void print(String message) {
    System.err.println("canele: " + message);
  }

  private Path failureFile(int rank) {
    return directory.path().resolve("failure-" + rank);
  }
}
