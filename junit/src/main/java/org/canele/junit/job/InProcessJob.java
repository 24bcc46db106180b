package org.canele.junit.job;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.canele.control.directory.JobDirectory;
import org.canele.control.directory.JobKeys;
import org.canele.control.tls.Tls;
import org.canele.control.trust.Authenticator;
import org.canele.core.control.ControlLink;
import org.canele.core.job.Handshakes;
import org.canele.core.job.Job;
import org.canele.core.job.Settings;
import org.jspecify.annotations.Nullable;

/**
 * A job whose ranks share a JVM. Its control link is a method call; its handshakes are the real
 * ones. Any thread may call any method.
 */
public final class InProcessJob implements AutoCloseable {
  private final int size;
  private final Settings settings;
  private final Path directory;
  private final @Nullable Tls tls;
  private final byte[] secret = JobDirectory.newSecret();
  private final List<InProcessLink> links;
  private final List<String> warnings = new CopyOnWriteArrayList<>();
  private volatile IntUnaryOperator hosts = _ -> 0;

  /** Makes a job whose ranks all have these settings. */
  public InProcessJob(int size, Map<String, String> settings) {
    this.size = size;
    this.settings =
        key -> Optional.ofNullable(settings.get(key)).map(String::strip).filter(v -> !v.isEmpty());
    try {
      tls = this.settings.flag(JobKeys.TLS) ? new Tls() : null;
      directory = Files.createTempDirectory("canele");
    } catch (IOException failure) {
      throw new UncheckedIOException(failure);
    }
    links =
        IntStream.range(0, size)
            .mapToObj(rank -> new InProcessLink(new Member(rank), this::linkOf))
            .toList();
  }

  private InProcessLink linkOf(int rank) {
    return links.get(rank);
  }

  /** Returns what an engine for {@code rank} is made from. */
  public ControlLink link(int rank) {
    return linkOf(rank);
  }

  /** Tells the other ranks, as a launcher would, that {@code rank} is gone. */
  public void end(int rank, String cause) {
    for (int other = 0; other < size; other++) {
      if (other != rank) {
        linkOf(other).ended(rank, cause);
      }
    }
  }

  /** Has the ranks believe that each is on the host that {@code hostOfRank} gives. */
  public void place(IntUnaryOperator hostOfRank) {
    hosts = hostOfRank;
  }

  /** Returns what the ranks have told the user so far. */
  public List<String> warnings() {
    return List.copyOf(warnings);
  }

  /** Removes the job's directory. */
  @Override
  public void close() {
    try (Stream<Path> paths = Files.walk(directory)) {
      for (Path path : paths.toList().reversed()) {
        Files.deleteIfExists(path);
      }
    } catch (IOException failure) {
      throw new UncheckedIOException(failure);
    }
  }

  private final class Member implements Job {
    private final int rank;
    private final Handshakes handshakes;

    Member(int rank) {
      this.rank = rank;
      handshakes = new Authenticator(secret, rank, size, tls);
    }

    @Override
    public int rank() {
      return rank;
    }

    @Override
    public int size() {
      return size;
    }

    @Override
    public int localSize() {
      return (int) IntStream.range(0, size).filter(other -> hostOf(other) == hostOf(rank)).count();
    }

    @Override
    public int hostOf(int other) {
      return hosts.applyAsInt(other);
    }

    /** Whatever hosts a test names, its ranks share this machine. */
    @Override
    public boolean isLocal(int other) {
      return true;
    }

    @Override
    public Settings settings() {
      return settings;
    }

    @Override
    public Path directory() {
      return directory;
    }

    @Override
    public Handshakes handshakes() {
      return handshakes;
    }

    @Override
    public void warn(String message) {
      warnings.add(message);
    }
  }
}
