package org.canele.launcher.ctl;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;

import java.io.IOException;
import java.net.ConnectException;
import java.net.UnixDomainSocketAddress;
import java.nio.channels.ByteChannel;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.UserPrincipal;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import org.canele.admin.wire.Wire;
import org.canele.control.directory.JobDirectory;
import org.canele.control.trust.Authenticator;
import org.canele.core.job.Handshakes;
import org.canele.launcher.message.SetupFailure;
import org.canele.launcher.runtime.LauncherWatch;

/**
 * A job of {@code canele run} on this machine. It is described by a file in its own directory,
 * which is removed when the job ends, and which no other user can read.
 *
 * @param givenName empty if it has none
 * @param pid the process id of {@code canele run}
 * @param program the main class
 */
public record LocalTarget(
    String givenName, long pid, int size, String program, JobDirectory directory)
    implements TargetJob {
  /** The program name of an internal job, which {@code canele ctl} does not list. */
  public static final String UNLISTED = "";

  private static final String FILE = "job";

  /** Separates the file's fields. No command-line argument can contain it. */
  private static final String SEPARATOR = "\0";

  private static final Duration START_TIMEOUT = Duration.ofMinutes(2);
  private static final Duration PAUSE = Duration.ofMillis(50);

  /**
   * Writes the file by which {@link TargetJob#find} finds the job, and throws if another of this
   * user's jobs has the same name.
   */
  public void publish() throws IOException {
    Path draft =
        Files.writeString(
            directory.path().resolve(FILE + "-draft"),
            String.join(SEPARATOR, givenName, Long.toString(pid), Integer.toString(size), program));
    Files.move(draft, directory.path().resolve(FILE), StandardCopyOption.ATOMIC_MOVE);
    if (givenName.isEmpty()) {
      return;
    }
    // The name is checked after publishing, so that if two jobs start together, at least one sees
    // the other.
    for (LocalTarget other : published(directory.path().resolveSibling(""))) {
      // isRunning must not be called on this job: it opens and closes the LauncherWatch file, and
      // closing it would release this process's lock on it.
      if (other.givenName.equals(givenName) && !other.equals(this) && other.isRunning()) {
        throw SetupFailure.of("a job named '" + givenName + "' is running already");
      }
    }
  }

  /** Returns this user's running jobs, from the job directories in {@code parent}. */
  static List<LocalTarget> running(Path parent) throws IOException {
    return published(parent).stream()
        .filter(job -> !job.program.equals(UNLISTED) && job.isRunning())
        .sorted(Comparator.comparingLong(LocalTarget::pid))
        .toList();
  }

  @Override
  public String name() {
    return givenName.isEmpty() ? Long.toString(pid) : givenName;
  }

  @Override
  public boolean isRunning() {
    return LauncherWatch.isHeld(directory);
  }

  @Override
  public ByteChannel connect(int rank) throws IOException, InterruptedException {
    UnixDomainSocketAddress address = Wire.localAddress(directory.path(), rank);
    long deadlineNs = System.nanoTime() + START_TIMEOUT.toNanos();
    while (!Files.exists(address.getPath())) {
      if (!isRunning() || System.nanoTime() - deadlineNs > 0) {
        throw new IOException("it has not started");
      }
      Files.deleteIfExists(directory.notListening());
      Thread.sleep(PAUSE);
    }
    // Ranks accept connections only from ranks, so this authenticates as rank 0, which the secret
    // allows.
    Handshakes handshakes = new Authenticator(directory.readSecret(), 0, size);
    try {
      return handshakes.dial(address, rank, Wire.PURPOSE);
    } catch (ConnectException refused) {
      // The socket file appears a moment before the rank listens on it.
      Thread.sleep(PAUSE.multipliedBy(4));
      return handshakes.dial(address, rank, Wire.PURPOSE);
    }
  }

  private static List<LocalTarget> published(Path parent) throws IOException {
    UserPrincipal user = user(parent);
    List<LocalTarget> jobs = new ArrayList<>();
    try (DirectoryStream<Path> candidates = Files.newDirectoryStream(parent, "canele-*")) {
      for (Path each : candidates) {
        try {
          // The owner is checked because any user can create a directory here, and would then be
          // sent this user's jars.
          if (Files.getOwner(each, NOFOLLOW_LINKS).equals(user)) {
            String[] fields = Files.readString(each.resolve(FILE)).split(SEPARATOR, -1);
            if (fields.length == 4) {
              jobs.add(
                  new LocalTarget(
                      fields[0],
                      Long.parseLong(fields[1]),
                      Integer.parseInt(fields[2]),
                      fields[3],
                      new JobDirectory(each)));
            }
          }
        } catch (IOException | NumberFormatException notOne) {
          // The job has just ended, or the directory does not belong to canele run.
        }
      }
    }
    return jobs;
  }

  /**
   * Returns the current user as the owner of a new file, because in a container a user may have an
   * id but no name.
   */
  private static UserPrincipal user(Path parent) throws IOException {
    Path probe = Files.createTempFile(parent, "owner-", "");
    try {
      return Files.getOwner(probe);
    } finally {
      Files.delete(probe);
    }
  }
}
