package org.canele.control.directory;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.net.UnixDomainSocketAddress;
import java.nio.file.DirectoryIteratorException;
import java.nio.file.DirectoryStream;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFileAttributes;
import java.nio.file.attribute.PosixFilePermission;
import java.nio.file.attribute.PosixFilePermissions;
import java.security.SecureRandom;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ThreadLocalRandom;
import org.canele.core.job.Settings;

/** The directory that only a job's owner can enter, and the names of what is in it. */
public record JobDirectory(Path path) {
  /**
   * A Unix-domain socket's path is limited to about 100 bytes. This limit on the parent leaves 27
   * for the job directory's name and 32 for the socket's.
   */
  private static final int MAX_PARENT = 40;

  private static final int SECRET_BYTES = 32;
  private static final Set<PosixFilePermission> OWNER_ONLY =
      PosixFilePermissions.fromString("rwx------");

  /** Returns the directory that the settings name. Whoever set that key removes it. */
  public static Optional<JobDirectory> named(Settings settings) {
    return settings.text(JobKeys.DIRECTORY).map(path -> new JobDirectory(Path.of(path)));
  }

  /** Returns the temporary directory, or {@code /tmp} if that one's path is too long. */
  public static Path parent() {
    String preferred =
        Optional.ofNullable(System.getenv("TMPDIR"))
            .filter(named -> !named.isBlank())
            .orElse(System.getProperty("java.io.tmpdir"));
    Path parent = Path.of(preferred).toAbsolutePath();
    Path fallback = Path.of("/tmp");
    if (parent.toString().getBytes(UTF_8).length > MAX_PARENT && Files.isDirectory(fallback)) {
      parent = fallback;
    }
    return parent;
  }

  /** Creates a new job directory in the {@link #parent}. */
  public static JobDirectory create() throws IOException {
    Path parent = parent();
    // Files.createTempDirectory would first set up SecureRandom, which takes 10 ms. The name need
    // not be secret, because a directory or link that someone else has made is never used.
    while (true) {
      long id = ThreadLocalRandom.current().nextLong();
      Path path = parent.resolve("canele-" + Long.toUnsignedString(id));
      try {
        return new JobDirectory(createForOwner(path));
      } catch (FileAlreadyExistsException taken) {
        // The next name is tried.
      } catch (IOException failure) {
        throw new IOException(
            "cannot make a directory in " + parent + " (" + failure + "); set TMPDIR to another",
            failure);
      }
    }
  }

  private static Path createForOwner(Path path) throws IOException {
    return path.getFileSystem().supportedFileAttributeViews().contains("posix")
        ? Files.createDirectory(path, PosixFilePermissions.asFileAttribute(OWNER_ONLY))
        : Files.createDirectory(path);
  }

  /**
   * Returns the job directory of that name in the {@link #parent}. The first rank that calls this
   * creates it.
   */
  public static JobDirectory share(String name) throws IOException {
    JobDirectory own = create();
    Path shared = own.path.resolveSibling("canele-" + name);
    try {
      createForOwner(shared);
    } catch (FileAlreadyExistsException made) {
      // Check the owner: another user may have seen the name on another host, and created the
      // directory here first.
      PosixFileAttributes found =
          Files.readAttributes(shared, PosixFileAttributes.class, LinkOption.NOFOLLOW_LINKS);
      if (!found.owner().equals(Files.getOwner(own.path))
          || !found.permissions().equals(OWNER_ONLY)) {
        throw new IOException(shared + " exists, and is not this user's alone", made);
      }
    } finally {
      Files.delete(own.path);
    }
    return new JobDirectory(shared);
  }

  /** Returns where a job's shared-memory files are, if not in its directory. */
  public static Path mapped(Settings settings) {
    return Path.of(settings.text("canele.shm.directory").orElse("/dev/shm"));
  }

  /** Returns a new random secret, without storing it. */
  public static byte[] newSecret() {
    byte[] secret = new byte[SECRET_BYTES];
    new SecureRandom().nextBytes(secret);
    return secret;
  }

  /** Stores a new secret for the ranks to read, and returns it. */
  public byte[] createSecret() throws IOException {
    byte[] secret = newSecret();
    storeSecret(secret);
    return secret;
  }

  /** Stores the secret that another host has made. */
  public void storeSecret(byte[] secret) throws IOException {
    Files.write(path.resolve("secret"), secret);
  }

  /** Returns the secret that the launcher stored. */
  public byte[] readSecret() throws IOException {
    return Files.readAllBytes(path.resolve("secret"));
  }

  /** Returns where the launcher listens. */
  public UnixDomainSocketAddress launcherSocket() {
    return UnixDomainSocketAddress.of(path.resolve("launcher"));
  }

  /** Returns the file that exists until the launcher has stored the secret and listens. */
  public Path launcherStarting() {
    return path.resolve("starting");
  }

  /** Returns the file that {@code canele ctl} deletes to ask the ranks to listen for it. */
  public Path notListening() {
    return path.resolve("not-listening");
  }

  /** Returns where a rank listens for its peers. */
  public UnixDomainSocketAddress controlSocket(int rank) {
    return UnixDomainSocketAddress.of(path.resolve("control-" + rank));
  }

  /**
   * Removes the directory, and any of the job's shared-memory files that a killed rank left behind.
   * Several processes may do this at once.
   */
  public void remove(Settings settings) {
    removeFrom(mapped(settings), path.getFileName() + "-");
    removeTree(path);
  }

  private static void removeTree(Path root) {
    if (Files.isDirectory(root, LinkOption.NOFOLLOW_LINKS)) {
      removeFrom(root, "");
    }
    try {
      Files.deleteIfExists(root);
    } catch (IOException refilled) {
      // A rank that is still running has added a file. It cleans up when it ends.
    }
  }

  private static void removeFrom(Path directory, String prefix) {
    try (DirectoryStream<Path> entries = Files.newDirectoryStream(directory)) {
      for (Path entry : entries) {
        if (entry.getFileName().toString().startsWith(prefix)) {
          removeTree(entry);
        }
      }
    } catch (IOException | DirectoryIteratorException gone) {
      // It never existed, or another process has removed it.
    }
  }
}
