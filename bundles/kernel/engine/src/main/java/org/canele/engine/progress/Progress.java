package org.canele.engine.progress;

import static java.util.Objects.requireNonNull;

import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import org.canele.core.engine.RankThreads;
import org.canele.core.memory.DeviceWork;
import org.canele.engine.link.Endpoints;
import org.canele.engine.link.ReadyList;
import org.jspecify.annotations.Nullable;

/**
 * Entry to and exit from the engine, and all waiting inside it.
 *
 * <p>At most one waiter, the <em>leader</em>, polls. When its {@link IdleStrategy} says so, it arms
 * the drivers and parks. Other waiters, and most virtual threads, park at once. With no leader, the
 * {@link ProgressThread} polls.
 *
 * <p>It extends the lock, which asks it for the exception once the engine has failed.
 */
public final class Progress extends EngineLock {
  public static final long FOREVER = Long.MAX_VALUE;

  /** The most polls in a call that does not wait. One poll may bring only one packet. */
  public static final int MAX_POLLS_PER_TEST = 32;

  /** From this size on, waking the progress thread costs little beside the transfer. */
  private static final long WORTH_A_WAKE_BYTES = 2 << 20;

  /** How a wait ended. */
  public enum Outcome {
    READY,
    TIMED_OUT,
    /** The thread's interrupt has been cleared. */
    INTERRUPTED
  }

  /** What a call does under the lock. */
  public interface Action<T extends @Nullable Object, X extends Exception> {
    T run() throws X;
  }

  /** What a sleeping thread waits for. */
  public record Wait(Awaitable condition, boolean timed) {}

  public final CoarseClock clock;
  boolean hasLeader;
  int parked;

  /** It is not 0 if {@link #leave} must notify the progress thread or hand over the polling. */
  int workOnLeave = 1;

  private final RankThreads threads;
  private final Mailbox mailbox;
  private final Endpoints endpoints;
  private final ReadyList readyList;
  private final StepQueue steps = new StepQueue(this);
  private final ProgressThread progressThread;
  final IdleStrategy idle = new IdleStrategy();
  private final Awaitable never = new Awaitable();

  /** The threads that sleep in a wait. It is read without the lock when the engine has failed. */
  public final Map<Thread, Wait> sleeping = new ConcurrentHashMap<>();

  private int lastChange;

  /** The thread to wake for new work: the leader that parked last, or the progress thread. */
  private volatile Thread wakeTarget;

  public Progress(
      RankThreads threads,
      Mailbox mailbox,
      Endpoints endpoints,
      ReadyList readyList,
      CoarseClock clock,
      boolean spin) {
    this.threads = threads;
    this.mailbox = mailbox;
    this.endpoints = endpoints;
    this.readyList = readyList;
    this.clock = clock;
    idle.setOwnCore(spin);
    DeviceWork.addEngineLock(this, Progress::isHeld);
    progressThread = new ProgressThread(this, threads);
    wakeTarget = progressThread.thread;
  }

  public void setSpin(boolean allowed) {
    idle.setOwnCore(allowed);
  }

  /**
   * Starts the progress thread.
   *
   * @param eachSecond runs on it, with the lock
   * @param afterFailure runs on it in an embedded engine, to free what a failed engine holds
   */
  public void start(Runnable eachSecond, Consumer<Throwable> afterFailure) {
    progressThread.eachSecond = eachSecond;
    progressThread.afterFailure = afterFailure;
    progressThread.thread.start();
  }

  public void stop() {
    progressThread.stop();
  }

  /** Fails the engine because of an error that a thread caught outside the lock. */
  public void fail(Throwable cause) {
    if (fatal == null) {
      fatal = cause;
    }
    threads.haltIfOwnProcess(cause);
    LockSupport.unpark(progressThread.thread);
  }

  @Override
  RuntimeException abort() {
    Throwable cause = requireNonNull(fatal);
    fail(cause);
    unlockIfHeld();
    // A driver may use the caller's memory until the progress thread has ended.
    progressThread.awaitEnd();
    return threads.stoppedBy(cause);
  }

  /** Returns what each thread waits for that sleeps with no time limit. */
  public Map<Thread, Awaitable> untimedWaiters() {
    Map<Thread, Awaitable> waiters = new HashMap<>();
    sleeping.forEach(
        (thread, wait) -> {
          if (!wait.timed()) {
            waiters.put(thread, wait.condition());
          }
        });
    return waiters;
  }

  /** Tells whether all sleepers wait with no time limit, and no step or event could wake one. */
  public boolean isBlocked() {
    return !hasLeader
        && mailbox.waiting == 0
        && steps.isIdle()
        && sleeping.values().stream().noneMatch(wait -> wait.timed() || wait.condition().isReady());
  }

  /** See {@link org.canele.core.engine.Engine#waitingTime}. */
  public Duration waitingTime() {
    return sleeping.isEmpty() ? Duration.ZERO : CoarseClock.since(lastChange);
  }

  /** Sends what is due, makes sure that some thread will go on polling, and releases the lock. */
  public void leave() {
    try {
      if (fatal == null) {
        if ((workOnLeave | (readyList.queues & ReadyList.DUE)) != 0) {
          doWorkOnLeave();
        }
        unlock();
        return;
      }
    } catch (RuntimeException | Error error) {
      fatal = error;
    }
    throw abort();
  }

  private void doWorkOnLeave() {
    readyList.serve(ReadyList.DUE);
    progressThread.noteActivity();
    workOnLeave = parked;
    if (parked > 0) {
      handOver();
    }
  }

  public <T extends @Nullable Object, X extends Exception> T call(Action<T, X> action) throws X {
    enter();
    try {
      return action.run();
    } catch (Error error) {
      fatal = error;
      throw error;
    } finally {
      leave();
    }
  }

  public void locked(Runnable action) {
    enter();
    try {
      action.run();
    } catch (Error error) {
      fatal = error;
      throw error;
    } finally {
      leave();
    }
  }

  /** As {@link #locked}, for clean-up. It is skipped if the engine failed, which freed all. */
  public void unlessFailed(Runnable action) {
    if (fatal == null) {
      locked(action);
    }
  }

  /** Has some thread poll soon. Called without the lock, by any thread. */
  public void wake() {
    progressThread.pollRequested = true;
    LockSupport.unpark(wakeTarget);
  }

  /**
   * Tells whether sends may be held back for packing. Read without the lock, this is exact for the
   * reader's own sends. Other threads' sends are flushed by those threads, or by the next tick.
   */
  public boolean hasBursts() {
    return (readyList.queues & ReadyList.BURSTING) != 0;
  }

  /** Sends what is due, and what was held back. */
  public void endBursts() {
    if ((readyList.queues & (ReadyList.DUE | ReadyList.BURSTING)) != 0) {
      readyList.serve(ReadyList.BURSTING);
    }
  }

  /** Takes in what has arrived, and leaves held sends where they are. Returns 0 if nothing had. */
  public int poll() {
    int done = mailbox.waiting == 0 ? 0 : mailbox.deliver();
    done += endpoints.poll();
    readyList.serve(ReadyList.WITHOUT_ROOM);
    return done;
  }

  /** Makes the progress of a completion test: flushes held sends, and takes in arrivals. */
  public int pollOnce() {
    endBursts();
    int done = 0;
    for (int i = 0, last = 1; i < MAX_POLLS_PER_TEST && last > 0; i++, done += last) {
      last = poll();
    }
    return yieldIfNone(done + runSteps(never));
  }

  /** Yields after an empty poll, so that ranks which share a carrier thread all get to run. */
  private int yieldIfNone(int done) {
    if (done == 0 && threads.isCooperative) {
      pause(0);
    }
    return done;
  }

  /** Has a step of an interface run soon, without the lock. */
  public void addStep(Runnable step) {
    steps.add(step);
  }

  /** Runs the steps that are due, letting go of the lock meanwhile. Returns their number. */
  public int runSteps() {
    return runSteps(never);
  }

  private int runSteps(Awaitable awaited) {
    if (steps.runnable == 0) {
      return 0;
    }
    awaited.beforeUnlock();
    int count = steps.run();
    endBursts();
    return count;
  }

  public void runAllSteps() {
    while (runSteps() > 0) {
      // Each may have made others due.
    }
  }

  /** Wakes the progress thread for a large transfer, which should not wait for the next call. */
  public void wakeIfLarge(long bytes) {
    if (bytes >= WORTH_A_WAKE_BYTES && !hasLeader) {
      progressThread.wakeForTransfer();
    }
  }

  /** Arranges for {@link #wake} when there is work. False if there is some already. */
  boolean arm() {
    readyList.serve(ReadyList.OWING_ACK | ReadyList.WITHOUT_ROOM);
    return mailbox.waiting == 0 && endpoints.arm() && steps.runnable == 0;
  }

  /**
   * Waits, with the lock held before and after. A timeout of 0 or less polls once.
   *
   * @param other ends the wait too. Whoever makes it true wakes the sleepers of {@code condition}.
   */
  public Outcome await(Awaitable condition, @Nullable BooleanSupplier other, long timeoutNs) {
    long startNs = timeoutNs == FOREVER ? 0 : System.nanoTime();
    return lead(condition, other, startNs, timeoutNs)
        ? Outcome.READY
        : sleep(condition, other, startNs, timeoutNs);
  }

  /** Waits with no time limit. An interrupt stays set for the caller's next wait. */
  public void awaitUninterruptibly(Awaitable condition, @Nullable BooleanSupplier other) {
    boolean interrupted = false;
    while (await(condition, other, FOREVER) != Outcome.READY) {
      interrupted = true;
    }
    if (interrupted) {
      Thread.currentThread().interrupt();
    }
  }

  /** See {@link org.canele.core.engine.Engine#pollUntil}. It takes the lock itself. */
  public boolean pollUntil(BooleanSupplier ready) {
    if (!idle.ownCore && threads.yieldUntil(ready)) {
      return true;
    }
    enter();
    try {
      return lead(never, ready, 0, FOREVER);
    } catch (Error error) {
      fatal = error;
      throw error;
    } finally {
      leave();
    }
  }

  /**
   * Polls until the wait is over, and returns false if the caller must sleep or give up first.
   *
   * <p>The loop only polls the drivers. All rarer work is behind one branch, which is also taken to
   * read the clock. So the JIT sees that branch in use, and rare work does not deoptimize the loop.
   *
   * <p>It is kept over HotSpot's inlining limit, so that it is compiled only once.
   */
  private boolean lead(
      Awaitable condition, @Nullable BooleanSupplier other, long startNs, long timeoutNs) {
    assert isHeld() : condition + " is awaited without the lock";
    endBursts();
    if (holds(condition, other)) {
      return true;
    }
    if (timeoutNs <= 0 || hasLeader || !threads.mayPoll()) {
      return (timeoutNs <= 0 || !hasLeader) && pollBriefly(condition, other);
    }
    assert parked >= 0 : Thread.currentThread() + " leads " + parked + " others";
    hasLeader = true;
    progressThread.programPolled = true;
    idle.pauses = 0;
    try {
      int done = 0;
      for (int polls = idle.polls; ; polls--) {
        done |= endpoints.poll();
        int urgent =
            wanted | mailbox.waiting | steps.runnable | (readyList.queues & ReadyList.SENDING);
        int pending = other != null && other.getAsBoolean() ? 0 : condition.pending;
        if ((pending | urgent) == 0) {
          return true;
        }
        // Polling with no pause takes the cache line from a peer that is writing a packet there.
        Thread.onSpinWait();
        if ((urgent | (polls - 1) >>> 31) != 0) {
          polls = betweenPolls(condition, other, done, startNs, timeoutNs);
          done = 0;
          if (polls < 0) {
            return holds(condition, other);
          }
        }
      }
    } finally {
      hasLeader = false;
    }
  }

  /**
   * Does a leader's work other than polling, and pauses if nothing has come.
   *
   * <p>It is kept over HotSpot's inlining limit, so that it is compiled only once.
   *
   * @param polled whether a poll has done something since the last call
   * @return how often to poll before the next call, or -1 to stop
   */
  private int betweenPolls(
      Awaitable condition,
      @Nullable BooleanSupplier other,
      int polled,
      long startNs,
      long timeoutNs) {
    assert hasLeader : Thread.currentThread() + " attends to " + condition + " and does not lead";
    int done = polled | (mailbox.waiting == 0 ? 0 : mailbox.deliver());
    // Flush the sends that other threads held back: the progress thread leaves them to a leader.
    readyList.serve(ReadyList.BURSTING | ReadyList.WITHOUT_ROOM);
    done |= runSteps(condition);
    if (wanted != 0) {
      condition.beforeUnlock();
      stepAside();
    }
    assert isHeld() : condition + " has lost the lock in a step of " + Thread.currentThread();
    if (holds(condition, other)
        || Thread.currentThread().isInterrupted()
        || (timeoutNs != FOREVER && System.nanoTime() - startNs >= timeoutNs)) {
      return -1;
    }
    idle.pauses = done != 0 ? 0 : idle.pauses;
    boolean goesOn = done != 0 || idle.pause(this, condition, threads);
    assert hasLeader
        : Thread.currentThread() + " lost the lead in pause " + idle.pauses + " for " + condition;
    return goesOn ? idle.polls : -1;
  }

  private boolean pollBriefly(Awaitable condition, @Nullable BooleanSupplier other) {
    for (int i = 0; i < MAX_POLLS_PER_TEST && yieldIfNone(poll() + runSteps(condition)) > 0; i++) {
      if (holds(condition, other)) {
        return true;
      }
    }
    return holds(condition, other);
  }

  private static boolean holds(Awaitable condition, @Nullable BooleanSupplier other) {
    return condition.pending == 0 || (other != null && other.getAsBoolean());
  }

  private Outcome sleep(
      Awaitable condition, @Nullable BooleanSupplier other, long startNs, long timeoutNs) {
    if (timeoutNs <= 0) {
      return Outcome.TIMED_OUT;
    }
    Thread self = Thread.currentThread();
    sleeping.put(self, new Wait(condition, timeoutNs != FOREVER));
    lastChange = clock.stamp();
    try {
      while (!holds(condition, other)) {
        if (Thread.interrupted()) {
          return Outcome.INTERRUPTED;
        }
        long leftNs = timeoutNs == FOREVER ? FOREVER : timeoutNs - (System.nanoTime() - startNs);
        if (leftNs <= 0) {
          return Outcome.TIMED_OUT;
        }
        park(condition, other, leftNs);
        lead(condition, other, startNs, timeoutNs);
      }
      return Outcome.READY;
    } finally {
      sleeping.remove(self);
      lastChange = clock.stamp();
    }
  }

  @SuppressWarnings("ReferenceEquality")
  private void park(Awaitable condition, @Nullable BooleanSupplier other, long leftNs) {
    Thread self = Thread.currentThread();
    if (!threads.mayPoll()) {
      handOver();
    } else if (!hasLeader) {
      wakeTarget = self;
      if (!arm()) {
        wakeTarget = progressThread.thread;
        return;
      }
    }
    // Arming sends what is due, which may be what the thread waits for.
    if (!holds(condition, other)) {
      condition.beforeUnlock();
      List<Thread> sleepers = condition.sleepers == null ? new ArrayList<>(1) : condition.sleepers;
      sleepers.add(self);
      condition.sleepers = sleepers;
      workOnLeave = ++parked;
      unlock();
      if (leftNs == FOREVER) {
        LockSupport.park(condition);
      } else {
        LockSupport.parkNanos(condition, leftNs);
      }
      enter();
      parked--;
      sleepers.remove(self);
      condition.sleepers = sleepers.isEmpty() ? null : sleepers;
    }
    if (wakeTarget == self) {
      wakeTarget = progressThread.thread;
    }
  }

  /** Arms the drivers when this thread stops polling, so that an event wakes a parked thread. */
  private void handOver() {
    if (!hasLeader && !arm()) {
      wake();
    }
  }
}
