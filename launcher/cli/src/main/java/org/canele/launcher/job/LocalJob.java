package org.canele.launcher.job;

import java.io.Closeable;
import java.io.IOException;
import java.lang.ProcessBuilder.Redirect;
import java.nio.channels.spi.SelectorProvider;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicReference;
import org.canele.cell.job.Outputs;
import org.canele.control.directory.JobDirectory;
import org.canele.control.directory.JobKeys;
import org.canele.control.roster.RosterServer;
import org.canele.core.engine.PeerEnds;
import org.canele.launcher.cache.StartCache;
import org.canele.launcher.cache.Training;
import org.canele.launcher.ctl.LocalTarget;
import org.canele.launcher.message.Messages;
import org.canele.launcher.message.RankOutput;
import org.canele.launcher.message.SetupFailure;
import org.canele.launcher.pmi.LaunchEnvironment;
import org.canele.launcher.pmi.RankPlace;
import org.canele.launcher.program.ClassPath;
import org.canele.launcher.runtime.LauncherWatch;
import org.canele.launcher.runtime.Reports;
import org.canele.launcher.runtime.Reports.End;
import org.canele.launcher.runtime.StaleFiles;
import org.jspecify.annotations.Nullable;

/** One job on this machine, from its first process to the removal of its last file. */
public final class LocalJob {
  /**
   * How long to wait for the final output and reports after a signal. The wait is bounded because
   * their reader may have stopped reading.
   */
  private static final long FINAL_OUTPUT_SECONDS = 2;

  /** A sentinel in the queue of rank exits: output could not be written. */
  private static final End OUTPUT_LOST = new End(-1, 1);

  /** A sentinel in the queue of rank exits: the time limit has expired. */
  private static final End TIME_UP = new End(-2, TimeLimit.STATUS);

  private final JobSpec spec;
  private final JobDirectory directory;
  private final Output output;
  private final List<Process> jvms = new ArrayList<>();
  private final BitSet ended = new BitSet();
  private final BlockingQueue<End> ends = new LinkedBlockingQueue<>();
  private final CountDownLatch supervised = new CountDownLatch(1);
  private final AtomicReference<@Nullable String> loss = new AtomicReference<>();
  private volatile boolean signalled;

  private LocalJob(JobSpec spec, JobDirectory directory) {
    this.spec = spec;
    this.directory = directory;
    this.output = new Output(directory.path(), this::lose);
  }

  /**
   * Initializes the JDK's sockets and its random number generator on a background thread, so that
   * they are ready when the job needs them.
   */
  public static void prepare() {
    Thread.ofPlatform().name("canele-prepare").daemon().start(LocalJob::initialiseJdk);
  }

  private static void initialiseJdk() {
    SelectorProvider.provider();
    JobDirectory.newSecret();
  }

  /**
   * Runs the job, and returns the exit status of the first rank to fail, or 0. A failure that the
   * program has recovered from does not count.
   */
  public static int run(JobSpec spec) throws IOException, InterruptedException {
    LocalJob job = new LocalJob(spec, JobDirectory.create());
    Runtime.getRuntime().addShutdownHook(new Thread(job::stopOnSignal, "canele-exit"));
    try (Closeable _ = LauncherWatch.hold(job.directory)) {
      String name = Objects.requireNonNullElse(spec.name(), "");
      new LocalTarget(
              name,
              ProcessHandle.current().pid(),
              spec.size(),
              Boolean.getBoolean(Training.RUNNING)
                  ? LocalTarget.UNLISTED
                  : spec.parts().getFirst().program().mainClass(),
              job.directory)
          .publish();
      return job.supervise();
    } catch (IOException failure) {
      throw SetupFailure.of(SetupFailure.cannotWrite(job.directory.path(), failure));
    } finally {
      job.supervised.countDown();
      job.removeFiles();
    }
  }

  private int supervise() throws IOException, InterruptedException {
    Reports reports = new Reports(directory);
    boolean keepGoing = spec.settings().flag(JobKeys.KEEP_GOING) && spec.size() > 1;
    End failure = null;
    List<End> survived = new ArrayList<>();
    int status = 0;
    JobServers servers = new JobServers(directory, spec.size());
    try {
      if (spec.timeoutSeconds() > 0) {
        TimeLimit.start(spec.timeoutSeconds(), () -> ends.add(TIME_UP));
      }
      startRanks();
      RosterServer roster = servers.open(spec.hasThreads() ? this::end : null);
      StaleFiles.remove(directory, spec.settings());
      for (int running = spec.size(); running > 0 && failure == null; running--) {
        End end = ends.take();
        End blamed = status != 0 || end.status() == 0 ? end : reports.firstFailing().orElse(end);
        status = status == 0 ? blamed.status() : status;
        if (end.rank() < 0) {
          failure = end;
        } else if (end.status() == 0) {
          roster.ended(end.rank(), PeerEnds.EXITED);
        } else if (keepGoing && !signalled && !reports.hasAborted(end.rank())) {
          output.report(
              "rank %d ended with status %d; the others go on".formatted(end.rank(), end.status()));
          roster.ended(end.rank(), "has ended with status " + end.status());
          survived.add(end);
        } else {
          // The other ranks are stopped without being told, because they would only add their own
          // failures to the real one.
          failure = blamed;
        }
      }
      boolean recovered = survived.stream().anyMatch(end -> reports.isRecovered(end.rank()));
      if (recovered) {
        survived.removeIf(end -> reports.isRecovered(end.rank()));
        End first = survived.isEmpty() ? failure : survived.getFirst();
        status = first == null ? 0 : first.status();
      }
      // A JVM whose ranks were threads may outlive them, for example to write a recording.
      for (int i = 0; i < jvms.size() && failure == null; i++) {
        int own = jvms.get(i).waitFor();
        status = status == 0 && !recovered ? own : status;
      }
    } finally {
      stopRanks();
      servers.close();
      output.drain();
    }
    Outputs.giveOutstanding(directory.path(), spec.settings(), Messages::print);
    if (failure != null && failure.rank() == TIME_UP.rank()) {
      output.report(TimeLimit.message(spec.timeoutSeconds()));
    } else if (failure != null && failure.rank() >= 0) {
      report(failure);
    }
    String lost = loss.get();
    if (lost != null) {
      output.report(lost);
    }
    // A rank that halts cannot fail for the check's findings itself.
    boolean failed = lost != null || Outputs.haveFailed(directory.path()) || reports.hasFinding();
    return status == 0 && failed ? 1 : status;
  }

  private void lose(String message) {
    if (loss.compareAndSet(null, message)) {
      ends.add(OUTPUT_LOST);
    }
  }

  private synchronized void startRanks() throws IOException {
    int first = 0;
    for (JobSpec.Part part : spec.parts()) {
      Path classes = directory.path().resolve(first == 0 ? "classes" : "classes-" + first);
      ClassPath classPath = part.program().install(classes);
      int processes = spec.hasThreads() ? part.threads().size() : part.size();
      for (int jvm = 0; jvm < processes && !signalled; jvm++) {
        int count = spec.hasThreads() ? part.threads().get(jvm) : 1;
        start(first, count, command(part, classPath, first, count));
        first += count;
      }
    }
  }

  private ProcessBuilder command(JobSpec.Part part, ClassPath classPath, int first, int count) {
    List<String> own =
        new ArrayList<>(
            List.of(
                "-D" + JobKeys.RANK + "=" + first,
                "-D" + JobKeys.SIZE + "=" + spec.size(),
                "-D" + JobKeys.DIRECTORY + "=" + directory.path()));
    if (spec.hasThreads()) {
      own.add("-D" + JobKeys.THREADS + "=" + count);
    }
    if (first <= 1 && first + count > 1) {
      own.addAll(StartCache.recording());
    }
    ProcessBuilder command =
        new ProcessBuilder(Jvm.rankCommand(spec, part, classPath, own, first, count, true));
    Map<String, String> variables = command.environment();
    // Ranks that are threads get their numbers from their JVM.
    int rank = count == 1 ? first : -1;
    variables.putAll(new RankPlace(rank, spec.size(), rank, spec.size()).variables());
    variables.put(
        LaunchEnvironment.TAKEN,
        new LaunchEnvironment(System.getenv()).taken(directory.path().toString()));
    if (part.directory() != null) {
      command.directory(part.directory().toFile());
      variables.put("PWD", part.directory().normalize().toString());
    }
    variables.putAll(part.variables());
    return command;
  }

  private void start(int first, int count, ProcessBuilder command) throws IOException {
    // A JVM whose ranks are threads tags and stores their lines itself.
    boolean plain = spec.hasThreads() || RankOutput.isPlain(spec.settings());
    boolean alone = spec.size() == 1 && plain;
    boolean reads = first <= spec.input() && spec.input() < first + count;
    if (alone) {
      command.redirectOutput(Redirect.INHERIT).redirectError(Redirect.INHERIT);
    }
    if (reads) {
      command.redirectInput(Redirect.INHERIT);
    }
    command.redirectErrorStream(!plain && spec.settings().flag(RankOutput.MERGE));
    Process process = command.start();
    jvms.add(process);
    process.getOutputStream().close();
    if (!alone) {
      RankOutput form = plain ? null : new RankOutput(spec.settings(), spec.size(), this::lose);
      output.forward(process, reads, first, form);
    }
    // Process.onExit is not used, because its thread pool may reorder two exits, and the wrong rank
    // would then be blamed.
    Thread.ofPlatform().name("canele-wait").daemon().start(() -> awaitEnd(first, count, process));
  }

  private void awaitEnd(int first, int count, Process process) {
    try {
      int status = process.waitFor();
      for (int rank = first; rank < first + count; rank++) {
        end(rank, status);
      }
    } catch (InterruptedException never) {
      Thread.currentThread().interrupt();
    }
  }

  /**
   * Records a rank's exit once. A rank that is a thread may report its exit before its JVM exits.
   */
  private void end(int rank, int status) {
    synchronized (ended) {
      if (!ended.get(rank)) {
        ended.set(rank);
        ends.add(new End(rank, status));
      }
    }
  }

  private void report(End failure) throws IOException {
    String reason = new Reports(directory).failureOf(failure.rank()).orElse(null);
    if (reason != null) {
      // A rank that could not store its reason has printed it.
      if (!reason.isEmpty()) {
        output.report(reason);
      }
    } else if (spec.size() > 1 && !signalled) {
      output.report(
          "rank %d ended with status %d, so the job was stopped"
              .formatted(failure.rank(), failure.status()));
    }
  }

  private synchronized void stopRanks() {
    Processes.stop(jvms);
  }

  private synchronized void removeFiles() {
    directory.remove(spec.settings());
  }

  /** Also runs at a normal exit, and then finds nothing left to do. */
  private void stopOnSignal() {
    signalled = true;
    stopRanks();
    try {
      boolean _ = supervised.await(FINAL_OUTPUT_SECONDS, TimeUnit.SECONDS);
    } catch (InterruptedException interrupted) {
      Thread.currentThread().interrupt();
    } finally {
      removeFiles();
    }
  }
}
