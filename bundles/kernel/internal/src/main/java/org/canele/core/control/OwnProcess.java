package org.canele.core.control;

import java.util.Set;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import org.osgi.annotation.versioning.ConsumerType;

/**
 * The process of an engine that owns it: the process runs only ranks, and its threads belong to the
 * program. An engine that is embedded in another application, called a guest, has none.
 */
@ConsumerType
public interface OwnProcess {
  /**
   * Returns an action that halts the process after a fatal engine error, with a message and a
   * non-zero status. It works even when the heap is full.
   */
  Consumer<Throwable> haltOf(int rank);

  /** Begins to watch the program's threads. {@code warn} tells the user why a wait goes on. */
  ThreadWatch watchThreads(Consumer<String> warn);

  /**
   * Returns an unstarted daemon of the library, which inherits nothing from the caller.
   *
   * @param mayBlock whether it runs the program's code or waits in system calls
   */
  default Thread newThread(String name, Runnable body, boolean mayBlock) {
    return plainThread(name, body);
  }

  /**
   * Returns a daemon platform thread. This is the default of {@link #newThread}, and embedded
   * engines use it too.
   */
  static Thread plainThread(String name, Runnable body) {
    Thread thread = new Thread(null, body, name, 0, false);
    thread.setDaemon(true);
    thread.setContextClassLoader(ClassLoader.getSystemClassLoader());
    return thread;
  }

  /**
   * Tells whether the ranks are virtual threads that are scheduled cooperatively. A yield then
   * passes the core to another rank without a system call, and a rank that never yields keeps
   * others waiting.
   */
  default boolean isCooperative() {
    return false;
  }

  /**
   * Yields the core until {@code ready} is true. Another thread may evaluate {@code ready}.
   *
   * @return false if that has taken so long that the caller should wait in another way
   */
  default boolean yieldUntil(BooleanSupplier ready) {
    return false;
  }

  /**
   * Notes that the calling thread has found nothing to do since it last yielded. A core whose ranks
   * are all idle is offered to other processes.
   */
  default void noteIdleTurn() {}

  /**
   * Tells whether a thread has called {@code System.exit} in a way that ended only its rank and not
   * the JVM.
   */
  default boolean hasExited(Thread thread) {
    return false;
  }

  /**
   * Detects a stalled process. It is polled about once a second while there is a wait that only the
   * program itself could end.
   */
  @ConsumerType
  interface ThreadWatch {
    /**
     * Tells whether no thread of the process could have made progress since the last call.
     *
     * @param waiting the ids of the threads that wait in the engine
     * @param peersCanCall whether a peer is left whose call would start a handler
     */
    boolean hasBeenBlocked(Set<Long> waiting, boolean peersCanCall);
  }
}
