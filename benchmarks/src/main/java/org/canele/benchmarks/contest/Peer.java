package org.canele.benchmarks.contest;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.canele.benchmarks.work.Transport;

/** An installed C MPI, with the C twin built against it. */
public final class Peer {
  private static final Duration TOOL_TIMEOUT = Duration.ofSeconds(60);
  private static final Pattern VERSION = Pattern.compile("\\d+(\\.\\d+)+");

  private final Mpi mpi;
  private final String version;
  private final String launcher;
  private final Path twin;

  private Peer(Mpi mpi, String version, String launcher, Path twin) {
    this.mpi = mpi;
    this.version = version;
    this.launcher = launcher;
    this.twin = twin;
  }

  /**
   * Builds a C file that lies beside a class for each MPI on the path, and tells {@code notes} why
   * any is left out.
   */
  public static List<Peer> findAll(
      Workspace workspace, Class<?> beside, String twin, Consumer<String> notes)
      throws InterruptedException {
    List<Peer> peers = new ArrayList<>();
    for (Mpi mpi : Mpi.values()) {
      String install = "On Debian or Ubuntu: sudo apt-get install gcc " + mpi.debianPackages;
      try {
        find(workspace, mpi, beside, twin)
            .ifPresentOrElse(
                peers::add, () -> notes.accept(mpi.title + " is not installed. " + install));
      } catch (IOException e) {
        workspace.checkOpen();
        notes.accept(
            mpi.title + " cannot build the benchmark. " + install + "\n  " + e.getMessage());
      }
    }
    return peers;
  }

  private static Optional<Peer> find(Workspace workspace, Mpi mpi, Class<?> beside, String twin)
      throws IOException, InterruptedException {
    for (String suffix : List.of("." + mpi.suffix, "")) {
      String launcher = "mpiexec" + suffix;
      String about;
      try {
        about = workspace.start(List.of(launcher, "--version")).finish(TOOL_TIMEOUT);
      } catch (IOException _) {
        continue;
      }
      Matcher version = VERSION.matcher(about);
      if (Pattern.compile(mpi.signature).matcher(about).find() && version.find()) {
        return Optional.of(
            new Peer(
                mpi, version.group(), launcher, build(workspace, "mpicc" + suffix, beside, twin)));
      }
    }
    return Optional.empty();
  }

  private static Path build(Workspace workspace, String compiler, Class<?> beside, String name)
      throws IOException, InterruptedException {
    Path source = extract(workspace, beside, name);
    Path header = extract(workspace, Peer.class, "orders.h");
    Path twin = workspace.newPath("-twin");
    workspace
        .start(
            List.of(
                compiler,
                // The JIT compiler, too, compiles for this very processor.
                "-O3",
                "-march=native",
                "-include",
                header.toString(),
                "-o",
                twin.toString(),
                source.toString(),
                "-lm"))
        .finish(TOOL_TIMEOUT);
    return twin;
  }

  private static Path extract(Workspace workspace, Class<?> beside, String name)
      throws IOException {
    Path file = workspace.newPath("-" + name);
    try (InputStream text = requireNonNull(beside.getResourceAsStream(name), name)) {
      Files.copy(text, file);
    }
    return file;
  }

  /** Returns each way in which this MPI runs over the transport. */
  public List<Contestant> contestants(Transport transport, int ranks) {
    return mpi.setups(transport, ranks).stream()
        .map(setup -> setup.with(launcher, ranks, twin))
        .toList();
  }

  /** Returns its name and version. */
  @Override
  public String toString() {
    return mpi.title + " " + version;
  }
}
