package org.canele.launcher.ctl;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;

import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.UserPrincipal;
import java.util.ArrayList;
import java.util.List;
import org.canele.control.directory.JobDirectory;
import org.canele.launcher.runtime.Lifeline;
import org.canele.launcher.runtime.SetupFailure;

/**
 * A running job that has a name. The name is a file in the job's own directory, so it goes when the
 * job does, and no other user can read it.
 */
public record NamedJob(String name, int size, JobDirectory directory) {
  private static final String FILE = "name";

  /** Lets {@link #find} find the job, unless another of this user's has the name. */
  public void publish() throws IOException {
    Path draft = Files.writeString(directory.path().resolve(FILE + "-draft"), size + " " + name);
    Files.move(draft, directory.path().resolve(FILE), StandardCopyOption.ATOMIC_MOVE);
    // Afterwards, so that of two that start at once at least one sees the other.
    for (NamedJob other : published(directory.path().resolveSibling(""))) {
      // Never this job: closing the lifeline's file here would let go of its lock.
      if (other.name.equals(name) && !other.equals(this) && other.isRunning()) {
        throw SetupFailure.of("a job named '" + name + "' is running already");
      }
    }
  }

  /** Finds one of this user's jobs among the job directories in {@code parent}. */
  public static NamedJob find(Path parent, String name) throws IOException {
    List<NamedJob> running = published(parent).stream().filter(NamedJob::isRunning).toList();
    for (NamedJob job : running) {
      if (job.name.equals(name)) {
        return job;
      }
    }
    throw SetupFailure.of(
        "you have no running job named '%s' in %s; %s"
            .formatted(
                name,
                parent,
                running.isEmpty()
                    ? "start one with 'canele run --job NAME', with the same TMPDIR"
                    : "you have " + running.stream().map(NamedJob::name).sorted().toList()));
  }

  boolean isRunning() {
    return Lifeline.isHeld(directory);
  }

  private static List<NamedJob> published(Path parent) throws IOException {
    UserPrincipal user = user(parent);
    List<NamedJob> jobs = new ArrayList<>();
    try (DirectoryStream<Path> candidates = Files.newDirectoryStream(parent, "canele-*")) {
      for (Path each : candidates) {
        try {
          // Anyone can make a directory here, and would be sent the user's jars.
          if (Files.getOwner(each, NOFOLLOW_LINKS).equals(user)) {
            String[] fields = Files.readString(each.resolve(FILE)).split(" ", 2);
            if (fields.length == 2) {
              jobs.add(
                  new NamedJob(fields[1], Integer.parseInt(fields[0]), new JobDirectory(each)));
            }
          }
        } catch (IOException | NumberFormatException notOne) {
          // It has no name, has just ended, or is no job at all.
        }
      }
    }
    return jobs;
  }

  /** A user in a container may have a number and no name, but can always own a file. */
  private static UserPrincipal user(Path parent) throws IOException {
    Path probe = Files.createTempFile(parent, "owner-", "");
    try {
      return Files.getOwner(probe);
    } finally {
      Files.delete(probe);
    }
  }
}
