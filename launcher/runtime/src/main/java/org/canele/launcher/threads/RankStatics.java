package org.canele.launcher.threads;

import static java.util.Objects.requireNonNull;

import java.lang.invoke.VarHandle;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One rank's static fields in a {@link SharedProgram}. The fields are those of a generated
 * subclass. This class finds the calling rank's instance, and initialises the program's classes for
 * that rank by the rules of the Java Virtual Machine Specification, 5.5.
 */
public abstract class RankStatics {
  /** The name of the method that a class's static initialiser becomes. */
  static final String INITIALISER = "static$init";

  /**
   * The instances, by the ids of the ranks' main threads. A thread-local variable is not used,
   * because reading one keeps the JIT from moving any load out of the loop around it.
   */
  private static final @Nullable RankStatics[] BY_THREAD = new RankStatics[1 << 13];

  /** Whether each class has been initialised, by its index. */
  boolean[] initialised = {};

  private long mainThreadId;
  private List<Initialiser> initialisers = List.of();
  private Attempt[] attempts = {};
  private Object[] locks = {};

  /**
   * How to initialise a class.
   *
   * @param superclass the index of the class to initialise first, or -1
   */
  record Initialiser(String className, int superclass, @Nullable Method method) {}

  /** One class's initialisation on this rank. Its lock is held while that runs. */
  private static final class Attempt {
    boolean begun;
    @Nullable Throwable failure;
  }

  /** For the generated subclass. */
  protected RankStatics() {}

  /** Returns the calling rank's instance. */
  public static RankStatics current() {
    long id = Thread.currentThread().threadId();
    RankStatics own = BY_THREAD[(int) id & (BY_THREAD.length - 1)];
    return own != null && own.mainThreadId == id ? own : ofScope();
  }

  private static RankStatics ofScope() {
    return requireNonNull(RankScope.current().statics, "this thread belongs to no rank");
  }

  /** Makes this the instance of the rank whose main thread is calling. */
  final void attach(List<Initialiser> all) {
    initialisers = all;
    initialised = new boolean[all.size()];
    attempts = new Attempt[all.size()];
    Arrays.setAll(attempts, _ -> new Attempt());
    locks = new Object[all.size()];
    Arrays.setAll(locks, _ -> new Object());
    mainThreadId = Thread.currentThread().threadId();
    RankScope.current().statics = this;
    VarHandle.releaseFence();
    BY_THREAD[(int) mainThreadId & (BY_THREAD.length - 1)] = this;
  }

  /** Returns the lock of a class's static synchronized methods. */
  public final Object lockOf(int index) {
    return locks[index];
  }

  /** Initialises a class, unless that has been done or the calling thread is doing it. */
  public final void initialise(int index) {
    if (initialised[index]) {
      return;
    }
    Initialiser initialiser = initialisers.get(index);
    Attempt attempt = attempts[index];
    synchronized (attempt) {
      if (attempt.failure != null) {
        String name = initialiser.className();
        throw (Error)
            new NoClassDefFoundError("Could not initialize class " + name)
                .initCause(attempt.failure);
      }
      if (attempt.begun) {
        return;
      }
      attempt.begun = true;
      try {
        if (initialiser.superclass() >= 0) {
          initialise(initialiser.superclass());
        }
        run(initialiser.method());
      } catch (Error failure) {
        attempt.failure = failure;
        throw failure;
      }
      VarHandle.releaseFence();
      initialised[index] = true;
    }
  }

  private static void run(@Nullable Method method) {
    try {
      if (method != null) {
        method.invoke(null);
      }
    } catch (InvocationTargetException thrown) {
      Throwable cause = thrown.getTargetException();
      throw cause instanceof Error error ? error : new ExceptionInInitializerError(cause);
    } catch (IllegalAccessException impossible) {
      throw new LinkageError(String.valueOf(method), impossible);
    }
  }
}
