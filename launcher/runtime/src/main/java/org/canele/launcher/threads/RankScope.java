package org.canele.launcher.threads;

import static java.util.Objects.requireNonNullElse;

import java.lang.Thread.UncaughtExceptionHandler;
import java.util.Iterator;
import java.util.Map;
import java.util.Properties;
import java.util.Set;
import java.util.concurrent.ForkJoinWorkerThread;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One rank's view of the process-wide state in {@code System}, {@code Runtime} and {@code Thread}.
 * This base class delegates everything to the JVM. A subclass overrides what each rank needs its
 * own copy of.
 */
public class RankScope {
  private static final RankScope NO_RANK = new RankScope();
  private static final InheritableThreadLocal<@Nullable RankScope> OF_THREAD =
      new InheritableThreadLocal<>();
  private static final StackWalker STACK =
      StackWalker.getInstance(
          Set.of(StackWalker.Option.RETAIN_CLASS_REFERENCE, StackWalker.Option.SHOW_HIDDEN_FRAMES));

  /** The rank's static fields, if it runs a {@link SharedProgram}. */
  volatile @Nullable RankStatics statics;

  /** For subclasses. */
  protected RankScope() {}

  /**
   * Returns the caller's scope. A thread inherits the scope of the thread that created it. A thread
   * without one, such as a worker of the common pool, is identified by the loaders of the classes
   * on its stack.
   */
  public static RankScope current() {
    RankScope inherited = OF_THREAD.get();
    return inherited != null ? inherited : STACK.walk(RankScope::ofFrames);
  }

  /**
   * Does what {@link #current} does, but walks the stack only on fork-join workers, to spare the
   * library's own threads that cost.
   */
  static RankScope ofProgramThread() {
    return Thread.currentThread() instanceof ForkJoinWorkerThread
        ? current()
        : requireNonNullElse(OF_THREAD.get(), NO_RANK);
  }

  private static RankScope ofFrames(Stream<StackWalker.StackFrame> frames) {
    for (Iterator<StackWalker.StackFrame> each = frames.iterator(); each.hasNext(); ) {
      RankScope scope = ofLoader(each.next().getDeclaringClass().getClassLoader());
      if (scope != null) {
        return scope;
      }
    }
    return requireNonNullElse(ofLoader(Thread.currentThread().getContextClassLoader()), NO_RANK);
  }

  /** Returns the scope of a rank's loader, or of one that the rank has made on top of that. */
  public static @Nullable RankScope ofLoader(@Nullable ClassLoader loader) {
    for (ClassLoader each = loader; each != null; each = each.getParent()) {
      if (each instanceof RankLoader ranks) {
        return ranks.scope;
      }
    }
    return null;
  }

  /**
   * Returns a task that assigns its thread, and the threads that it starts, to this rank, and then
   * runs {@code task}.
   */
  public final Runnable adopt(Runnable task) {
    return () -> {
      OF_THREAD.set(this);
      task.run();
    };
  }

  /** See {@link Runtime#exit}. */
  protected void exit(int status) {
    Runtime.getRuntime().exit(status);
  }

  /** See {@link Runtime#halt}. */
  protected void halt(int status) {
    Runtime.getRuntime().halt(status);
  }

  void addShutdownHook(Thread hook) {
    Runtime.getRuntime().addShutdownHook(hook);
  }

  boolean removeShutdownHook(Thread hook) {
    return Runtime.getRuntime().removeShutdownHook(hook);
  }

  @Nullable UncaughtExceptionHandler defaultHandler() {
    return Thread.getDefaultUncaughtExceptionHandler();
  }

  void setDefaultHandler(@Nullable UncaughtExceptionHandler handler) {
    Thread.setDefaultUncaughtExceptionHandler(handler);
  }

  /** Returns the rank's standard streams, or null if it uses the JVM's. */
  @Nullable RankStreams streams() {
    return null;
  }

  Map<String, String> environment() {
    return System.getenv();
  }

  Properties properties() {
    return System.getProperties();
  }

  void setProperties(@Nullable Properties properties) {
    System.setProperties(properties);
  }

  /**
   * Tells whether this is the rank's main thread, which counts as a non-daemon thread even if it is
   * virtual.
   */
  boolean isMain(Thread thread) {
    return false;
  }
}
