package org.canele.core.control;

import java.util.function.Consumer;
import org.osgi.annotation.versioning.ConsumerType;

/**
 * Tells an engine that it is no guest: its process is one rank, and all other threads there are the
 * program's.
 */
@ConsumerType
@FunctionalInterface
public interface OwnProcess {
  /**
   * Returns what ends the process at once, with a message and a status other than 0, because of an
   * error that the engine cannot go on from. It works when the heap is full.
   */
  Consumer<Throwable> haltOf(int rank);
}
