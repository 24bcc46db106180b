package org.canele.launcher.runtime;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import java.util.UUID;
import org.canele.control.directory.JobDirectory;
import org.canele.launcher.message.Messages;

/** What ranks leave for their launcher to tell, and trouble that should be told only once. */
public record Reports(JobDirectory directory) {
  /** Returns why {@code rank} could not start its program, if that is how it ended. */
  public Optional<String> failureOf(int rank) throws IOException {
    return read("failure-" + rank);
  }

  /** Tells whether {@code rank} has asked for the whole job to end. */
  public boolean hasAborted(int rank) throws IOException {
    return failureOf(rank).isPresent() || read("abort-" + rank).isPresent();
  }

  /** Returns the complaint about a rank that has exited with something left undone. */
  public Optional<String> neglectOf(int rank) throws IOException {
    return read("neglect-" + rank);
  }

  /** Leaves the reason for the launcher, which prints that of the first rank to end. */
  void fail(int rank, String reason) {
    if (!leave("failure-" + rank, reason)) {
      Messages.print(reason);
    }
  }

  void abort(int rank) {
    leave("abort-" + rank, "");
  }

  void neglected(int rank, String duty) {
    leave("neglect-" + rank, neglect(rank, duty));
  }

  static String neglect(int rank, String duty) {
    return "rank " + rank + " ended without " + duty;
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
    Messages.print(warning);
  }

  private Optional<String> read(String name) throws IOException {
    Path file = directory.path().resolve(name);
    return Files.exists(file) ? Optional.of(Files.readString(file)) : Optional.empty();
  }

  private boolean leave(String name, String text) {
    try {
      Files.write(directory.path().resolve(name), text.getBytes(UTF_8));
      return true;
    } catch (IOException swept) {
      return false;
    }
  }
}
