package org.canele.launcher.foreign;

import java.io.IOException;
import java.time.Duration;
import java.util.concurrent.locks.LockSupport;
import org.canele.launcher.message.Messages;
import org.canele.launcher.pmi.Pmi;
import org.jspecify.annotations.Nullable;

/**
 * How a rank leaves its job, or ends it. The ranks stop each other where they can: the launcher's
 * own abort is a SIGKILL, which loses their last output and, under Slurm, the status.
 */
final class Departure implements Ring.News {
  /** A launcher that stops the job itself knows more of the cause, and goes first. */
  private static final Duration LAUNCHERS_TURN = Duration.ofSeconds(1);

  private static final Duration ROUND_THE_RING = Duration.ofSeconds(3);
  private static final Duration FOR_HOOKS = Duration.ofSeconds(8);
  private static final Duration FOR_OUTPUT = Duration.ofMillis(300);

  private final Pmi pmi;
  private final boolean keepGoing;
  private volatile @Nullable Ring ring;
  private volatile boolean aborting;
  private volatile boolean reported;
  private volatile boolean obeying;

  Departure(Pmi pmi, boolean keepGoing) {
    this.pmi = pmi;
    this.keepGoing = keepGoing;
  }

  void joined(Ring joined) {
    ring = joined;
  }

  /** The exit that follows ends the job, even one that would keep going. */
  void abort() {
    aborting = true;
  }

  void leave() {
    Ring joined = ring;
    if (joined != null) {
      joined.leave();
    }
  }

  /** Called from a shutdown hook. {@code sweep} removes the rank's files. */
  void exit(int status, Runnable sweep) throws IOException, InterruptedException {
    Ring joined = ring;
    boolean carryOn = status == 0 || (keepGoing && !aborting);
    if (joined != null && status != 0 && !obeying && !reported && pmi.size() > 1) {
      report("rank " + pmi.rank() + " ended with status " + status, carryOn);
    }
    if (joined != null && (carryOn || obeying || joined.stopAll(status, ROUND_THE_RING))) {
      joined.leave();
      sweep.run();
      pmi.finish();
    } else {
      sweep.run();
      Thread.sleep(FOR_OUTPUT);
      pmi.abort(Math.max(status, 1));
      // If this rank went first, the launcher would report a crash.
      Thread.sleep(LAUNCHERS_TURN);
    }
  }

  @Override
  public void died(int rank) {
    Thread.ofPlatform()
        .name("canele-stop")
        .daemon()
        .start(
            () -> {
              LockSupport.parkNanos(LAUNCHERS_TURN.toNanos());
              if (!obeying) {
                report("rank " + rank + " was killed or has crashed", keepGoing);
              }
              if (!obeying && !keepGoing) {
                reported = true;
                exitSoon(1);
              }
            });
  }

  @Override
  public void stop(int status) {
    obeying = true;
    Ring joined = ring;
    if (joined != null) {
      joined.pass(status);
    }
    exitSoon(status);
  }

  private static void report(String what, boolean carryOn) {
    Messages.print(what + (carryOn ? "; the others go on" : ", so the job was stopped"));
  }

  /** Runs the program's shutdown hooks, but does not let one hold up the job. */
  static void exitSoon(int status) {
    Thread.ofPlatform().name("canele-stop").daemon().start(() -> System.exit(status));
    Thread.ofPlatform()
        .name("canele-halt")
        .daemon()
        .start(
            () -> {
              LockSupport.parkNanos(FOR_HOOKS.toNanos());
              Runtime.getRuntime().halt(status);
            });
  }
}
