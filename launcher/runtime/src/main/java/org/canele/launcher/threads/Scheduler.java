package org.canele.launcher.threads;

import static java.util.Objects.requireNonNull;

import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import org.canele.core.control.OwnProcess;
import org.jspecify.annotations.Nullable;

/**
 * Runs more ranks than there are cores, as virtual threads on one carrier thread for each core. A
 * turn is the time that a virtual thread runs until it yields or blocks. Each rank has a home
 * carrier, where its data stays in the cache, and the ranks of a carrier take turns in FIFO order.
 * The JDK's own scheduler is not used, because it lets yielding threads starve others and needs a
 * system call to wake a carrier for most turns.
 *
 * <p>A turn cannot be preempted. So a carrier steals the ranks that are queued behind another
 * carrier's long turn, and a spare carrier starts whenever all carriers are in long turns.
 *
 * <p>While a JIT compiler works, the last carrier rests and the others share its ranks. Otherwise
 * the compiler would preempt a carrier, and all ranks would wait for those on it. A one-second
 * stencil job on 8 ranks and 2 cores takes 30% less time that way.
 */
public final class Scheduler {
  /** How often a carrier that has work of its own checks another carrier for work to steal. */
  private static final long STEAL_INTERVAL_NS = 20_000;

  /**
   * How long a turn must last before the ranks queued behind it may be stolen, which costs them
   * their warm cache.
   */
  private static final long LONG_TURN_NS = 200_000;

  /**
   * How long and how often carriers poll a yielded thread's condition before they run the thread
   * anyway. The thread then polls its engine too, which the awaited rank may need.
   */
  private static final long POLL_NS = 30_000;

  private static final int MIN_POLLS = 4;

  /** How long a carrier with nothing to run spins before it offers its core to other threads. */
  private static final long SPIN_NS = 10_000;

  /** How long a carrier with nothing to run stays awake before it parks. */
  private static final long IDLE_NS = 100_000;

  /**
   * How long every carrier's current turn must have lasted before a spare starts: about one time
   * slice of the operating system.
   */
  private static final long HELD_UP_NS = 10_000_000;

  private static final int SPARE = -1;
  private static final long NEVER = Long.MIN_VALUE;

  private final Carrier[] homes;
  private final List<Carrier> spares = new CopyOnWriteArrayList<>();
  private final AtomicInteger sleepers = new AtomicInteger();
  private final VirtualThreads virtual = new VirtualThreads();

  /** The number of home carriers that are given ranks. Any other finishes its queue and parks. */
  private volatile int active;

  /** Starts that many carriers, which are daemons. */
  public Scheduler(int carriers) {
    homes = new Carrier[carriers];
    active = carriers;
    Arrays.setAll(homes, Carrier::new);
    for (Carrier home : homes) {
      home.thread.start();
    }
    OwnProcess.plainThread("canele-scheduler", this::watch).start();
  }

  /**
   * Returns a virtual thread that has not started.
   *
   * @param place from 0 to just below 1; threads with places near each other share a carrier
   */
  public Task newTask(double place, String name, Runnable body) {
    return new Task(place, name, body);
  }

  /** A virtual thread and its executor, to which the JDK submits each of its turns. */
  public final class Task implements Executor {
    public final Thread thread;

    /** Whether it has started other virtual threads. Those run on the JDK's scheduler. */
    volatile boolean hasChildren;

    private final double place;

    // A carrier's lock makes these fields visible between the thread and the carrier that reads
    // them.
    private @Nullable Runnable turn;
    private @Nullable BooleanSupplier awaited;
    private long awaitedSinceNs;
    private int polls;
    private boolean ready;

    /** The carrier of its latest turn. */
    private @Nullable Carrier carrier;

    private Task(double place, String name, Runnable body) {
      this.place = place;
      thread = virtual.on(this).name(name).inheritInheritableThreadLocals(false).unstarted(body);
    }

    @Override
    @SuppressWarnings("ReferenceEquality") // A thread hands in the same object for each turn.
    public void execute(Runnable next) {
      if (turn == null) {
        turn = next;
      }
      Carrier last = carrier;
      if (turn != next) {
        hasChildren = true;
        virtual.usualScheduler.execute(next);
      } else if (last != null && last.thread == Thread.currentThread() && last.running == this) {
        last.yielded = true;
      } else {
        home().add(this);
      }
    }

    /** See {@link OwnProcess#yieldUntil}. The thread itself calls it. */
    @SuppressWarnings("ThreadPriorityCheck") // This is how a turn ends.
    public boolean yieldUntil(BooleanSupplier condition) {
      awaited = condition;
      polls = 0;
      ready = false;
      // It returns at once if the thread is pinned to its carrier.
      Thread.yield();
      awaited = null;
      return ready;
    }

    /** See {@link OwnProcess#noteIdleTurn}. The thread itself calls it. */
    public void noteIdleTurn() {
      requireNonNull(carrier).turnIsIdle = true;
    }

    private Carrier home() {
      return homes[(int) (place * active)];
    }

    private boolean isDue(long nowNs) {
      BooleanSupplier condition = awaited;
      if (condition == null) {
        return true;
      }
      awaitedSinceNs = polls++ == 0 ? nowNs : awaitedSinceNs;
      ready = condition.getAsBoolean();
      return ready || (nowNs - awaitedSinceNs > POLL_NS && polls > MIN_POLLS);
    }
  }

  private void watch() {
    List<CompilerThread> compilers = homes.length > 1 ? CompilerThread.findAll() : List.of();
    while (true) {
      LockSupport.parkNanos(HELD_UP_NS);
      boolean compiling = false;
      for (CompilerThread compiler : compilers) {
        compiling = compiling || compiler.isBusy();
      }
      active = compiling ? homes.length - 1 : homes.length;
      // This wakes a carrier whose rest has ended, since it is not counted among the sleepers.
      if (hasWaiters()) {
        wakeOne();
      }
      long nowNs = System.nanoTime();
      if (hasWaiters() && areHeldUp(activeHomes(), nowNs) && areHeldUp(spares, nowNs)) {
        Carrier spare = new Carrier(SPARE);
        spares.add(spare);
        spare.thread.start();
      }
    }
  }

  private List<Carrier> activeHomes() {
    return Arrays.asList(homes).subList(0, active);
  }

  private boolean hasWaiters() {
    for (Carrier home : homes) {
      if (home.waiters > 0) {
        return true;
      }
    }
    return false;
  }

  private static boolean areHeldUp(List<Carrier> carriers, long nowNs) {
    for (Carrier carrier : carriers) {
      if (!carrier.isInTurnFor(HELD_UP_NS, nowNs)) {
        return false;
      }
    }
    return true;
  }

  private void wakeOne() {
    for (Carrier home : homes) {
      if (!home.isResting() && home.wake()) {
        return;
      }
    }
    for (Carrier spare : spares) {
      if (spare.wake()) {
        return;
      }
    }
  }

  @SuppressWarnings("ThreadPriorityCheck") // An idle carrier leaves its core to the JIT compilers.
  private final class Carrier {
    final Thread thread = OwnProcess.plainThread("canele-carrier", this::run);
    volatile int waiters;

    /** Its place among the home carriers, or {@link #SPARE}. */
    private final int index;

    private final Queue<Task> turns = new ArrayDeque<>();
    private final AtomicBoolean asleep = new AtomicBoolean();
    private final AtomicLong turnSinceNs = new AtomicLong(NEVER);

    // Only the carrier's own thread uses the fields below.
    private @Nullable Task running;

    /** Whether the running task has asked for another turn. */
    private boolean yielded;

    /** Whether the running task has found nothing to do. */
    private boolean turnIsIdle;

    /** The task that has been taken from the queue to run next. A spare never keeps one. */
    private @Nullable Task next;

    private long lastStealNs;
    private int stealIndex;

    /** The number of attempts that have found nothing to run since the last turn or yield. */
    private int misses;

    Carrier(int index) {
      this.index = index;
    }

    boolean isResting() {
      return index >= active;
    }

    /** Tells whether a rank is queued that this carrier may run. */
    private boolean hasWork() {
      return isResting() ? waiters > 0 : hasWaiters();
    }

    void add(Task turn) {
      synchronized (this) {
        turns.add(turn);
        waiters = turns.size();
      }
      if (!wake() && sleepers.get() > 0) {
        wakeOne();
      }
    }

    /** Queues a task that has had its turn here, and returns the next to run, if any. */
    @SuppressWarnings("ReferenceEquality")
    private @Nullable Task requeue(Task task) {
      Carrier home = task.home();
      if (home != this) {
        home.add(task);
        return null;
      } else if (waiters == 0) {
        return task;
      }
      // Another carrier must be awake to steal the queue, in case the next turn is long.
      if (sleepers.get() > 0) {
        wakeOne();
      }
      synchronized (this) {
        turns.add(task);
        return turns.poll();
      }
    }

    private synchronized @Nullable Task take() {
      Task turn = turns.poll();
      waiters = turns.size();
      return turn;
    }

    boolean wake() {
      if (!asleep.get() || !asleep.getAndSet(false)) {
        return false;
      }
      LockSupport.unpark(thread);
      return true;
    }

    boolean isInTurnFor(long durationNs, long nowNs) {
      long sinceNs = turnSinceNs.getAcquire();
      return sinceNs != NEVER && nowNs - sinceNs >= durationNs;
    }

    private void run() {
      long idleSinceNs = NEVER;
      while (index != SPARE || isNeeded()) {
        idleSinceNs = step(idleSinceNs);
      }
      spares.remove(this);
    }

    /**
     * Tells whether this spare is still needed: all home carriers and all older spares are in long
     * turns.
     */
    private boolean isNeeded() {
      long nowNs = System.nanoTime();
      List<Carrier> all = List.copyOf(spares);
      return areHeldUp(activeHomes(), nowNs) && areHeldUp(all.subList(0, all.indexOf(this)), nowNs);
    }

    /**
     * Runs one turn or idles briefly. Returns the time at which idling began, or {@code NEVER} if
     * the carrier is not idle.
     */
    private long step(long idleSinceNs) {
      long nowNs = System.nanoTime();
      Task task = next == null || nowNs - lastStealNs > STEAL_INTERVAL_NS ? find(nowNs) : next;
      if (task == null) {
        return idle(idleSinceNs, nowNs);
      } else if (!task.isDue(nowNs)) {
        next = requeue(task);
        return idle(idleSinceNs, nowNs);
      }
      task.carrier = this;
      running = task;
      yielded = false;
      turnIsIdle = false;
      turnSinceNs.setRelease(nowNs);
      requireNonNull(task.turn).run();
      turnSinceNs.setRelease(NEVER);
      running = null;
      next = yielded ? requeue(task) : null;
      if (turnIsIdle) {
        return idle(idleSinceNs, nowNs);
      }
      misses = 0;
      return NEVER;
    }

    /** Returns a task from behind another carrier's long turn, or else one of its own. */
    private @Nullable Task find(long nowNs) {
      Task own = next;
      Task stolen = waiters == 0 || nowNs - lastStealNs > STEAL_INTERVAL_NS ? steal(nowNs) : null;
      if (stolen == null) {
        return own != null || waiters == 0 ? own : take();
      } else if (own != null) {
        add(own);
      }
      return stolen;
    }

    /** Waits a little, and returns what {@link #step} does. */
    private long idle(long idleSinceNs, long nowNs) {
      if (idleSinceNs == NEVER) {
        return nowNs;
      }
      if (nowNs - idleSinceNs < IDLE_NS || next != null || hasWork()) {
        if (++misses > waiters && nowNs - idleSinceNs > SPIN_NS) {
          misses = 0;
          Thread.yield();
        }
        return idleSinceNs;
      }
      sleep();
      return NEVER;
    }

    private @Nullable Task steal(long nowNs) {
      lastStealNs = nowNs;
      stealIndex = (stealIndex + 1) % homes.length;
      Carrier other = homes[stealIndex];
      return other.waiters > 0 && !isResting() && other.isInTurnFor(LONG_TURN_NS, nowNs)
          ? other.take()
          : null;
    }

    private void sleep() {
      // A carrier that rests steals nothing, so the others need not wake it.
      int helpers = isResting() ? 0 : 1;
      sleepers.addAndGet(helpers);
      asleep.set(true);
      if (!hasWork()) {
        // A spare wakes now and then to see whether it is still needed.
        LockSupport.parkNanos(this, index == SPARE ? HELD_UP_NS : Long.MAX_VALUE);
      }
      asleep.set(false);
      sleepers.addAndGet(-helpers);
    }
  }
}
