package org.canele.launcher.pmi;

import java.io.FileDescriptor;
import java.io.FileInputStream;
import java.io.FileOutputStream;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.util.Map;
import java.util.Optional;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.canele.CaneleException;
import org.canele.core.job.Settings;
import org.canele.launcher.message.SetupFailure;
import org.canele.launcher.natives.Descriptors;
import org.canele.launcher.natives.JdkInternals;

/** What a process's environment tells of the launcher that started it. */
public record LaunchEnvironment(Map<String, String> environment) {
  /** The key that chooses the version of PMI, where the launcher speaks both. */
  public static final String VERSION_KEY = "canele.launcher.pmi";

  private static final int CONNECT_TIMEOUT_MS = 30_000;

  /**
   * Tells whether a launcher waits for this process to join its job.
   *
   * @throws CaneleException if it is one of several tasks that have no way to find each other
   */
  public boolean offersJob() {
    if (has("PMI_FD") || has("PMI_PORT") || has("PMIX_RANK")) {
      return true;
    }
    // Running on would give many jobs of one, each believing that it is rank 0.
    if (isSeveral("SLURM_STEP_NUM_TASKS")) {
      throw SetupFailure.of(
          "srun has started %s tasks with no way to find each other; add --mpi=pmi2 or --mpi=pmix to the srun command"
              .formatted(environment.get("SLURM_STEP_NUM_TASKS")));
    }
    for (String variable : new String[] {"PMI_SIZE", "OMPI_COMM_WORLD_SIZE"}) {
      if (isSeveral(variable)) {
        throw SetupFailure.of(
            "%s is %s, but none of PMI_FD, PMI_PORT and PMIX_RANK tells how to reach the launcher"
                .formatted(variable, environment.get(variable)));
      }
    }
    return false;
  }

  /** Returns the number of ranks on this machine, or the most on any, or 1 if that is not told. */
  public int localRanks() {
    // Slurm's reads like 4(x2),3.
    return Stream.of("MPI_LOCALNRANKS", "OMPI_COMM_WORLD_LOCAL_SIZE", "SLURM_STEP_TASKS_PER_NODE")
        .filter(this::has)
        .limit(1)
        .flatMap(
            name -> Pattern.compile("(?<![x\\d])\\d{1,9}").matcher(environment.get(name)).results())
        .map(MatchResult::group)
        .mapToInt(Integer::parseInt)
        .reduce(1, Math::max);
  }

  /** Connects to the launcher, and runs {@code lost} if that goes before the rank has finished. */
  public Pmi connect(Settings settings, Runnable lost) throws IOException {
    // One launcher may run inside another, whose variables it passes on. Hydra's are the inner.
    boolean hydra = has("MPI_LOCALNRANKS") || has("PMI_PORT");
    if (has("PMIX_RANK") && !hydra) {
      return new Pmix(lost);
    }
    long version = settings.number(VERSION_KEY, hydra ? 1 : 2, 1, 2);
    if (!has("PMI_FD")) {
      return Pmi1.atPort(dial(), number("PMI_ID"), lost);
    }
    Dialogue dialogue = inherited(number("PMI_FD"));
    return version == 1
        ? new Pmi1(dialogue, number("PMI_RANK"), number("PMI_SIZE"), lost)
        : new Pmi2(dialogue, number("PMI_RANK"), environment.getOrDefault("PMI_JOBID", ""), lost);
  }

  /** The launcher learns of the process's end from this socket, so it stays open until then. */
  private static Dialogue inherited(int number) throws IOException {
    // If it was closed, a file of the JVM's may have come to have the same number.
    if (!Descriptors.isSocket(number)) {
      throw new IOException(
          "PMI_FD="
              + number
              + " is no open socket; a program between the launcher and java must leave it open");
    }
    try {
      FileDescriptor socket = JdkInternals.descriptor(number);
      return new Dialogue(new FileInputStream(socket), new FileOutputStream(socket));
    } catch (ReflectiveOperationException failure) {
      throw new IOException(
          "this JVM cannot open PMI_FD; Canele needs OpenJDK 25, with jdk.unsupported", failure);
    }
  }

  private Dialogue dial() throws IOException {
    String address = environment.getOrDefault("PMI_PORT", "");
    int colon = address.lastIndexOf(':');
    Socket socket = new Socket();
    try {
      socket.connect(
          new InetSocketAddress(
              address.substring(0, Math.max(colon, 0)),
              Integer.parseInt(address.substring(colon + 1))),
          CONNECT_TIMEOUT_MS);
      return new Dialogue(socket.getInputStream(), socket.getOutputStream());
    } catch (IllegalArgumentException | IOException failure) {
      socket.close();
      throw new IOException("nothing answers at PMI_PORT=" + address + ": " + failure, failure);
    }
  }

  private int number(String variable) {
    Settings variables = name -> Optional.of(environment.getOrDefault(name, ""));
    return (int) variables.number(variable, 0, 0, Integer.MAX_VALUE);
  }

  private boolean has(String variable) {
    return !environment.getOrDefault(variable, "").isEmpty();
  }

  private boolean isSeveral(String variable) {
    return has(variable) && !"1".equals(environment.get(variable));
  }
}
