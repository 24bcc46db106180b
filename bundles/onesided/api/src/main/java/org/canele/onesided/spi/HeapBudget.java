package org.canele.onesided.spi;

import java.time.Duration;
import java.util.concurrent.atomic.AtomicLong;

/** The heap that all peers together may fill on one engine. Any thread may call any method. */
public final class HeapBudget {
  private final long heapBytes;
  private final Duration longestWait;
  private final AtomicLong held = new AtomicLong();
  private volatile boolean leaving;

  /** Makes a budget whose origins wait at most {@code longestWait} for an entry to be taken. */
  public HeapBudget(long heapBytes, Duration longestWait) {
    this.heapBytes = heapBytes;
    this.longestWait = longestWait;
  }

  /** Returns the room for answers that have not left, for all origins together. */
  public long answerBytes() {
    return heapBytes / 16;
  }

  /** Returns the room for queue entries and completions. */
  long entryBytes() {
    return heapBytes / 4;
  }

  boolean isSpent() {
    return held.get() >= entryBytes();
  }

  void charge(long bytes) {
    held.addAndGet(bytes);
  }

  boolean hasWaitedEnough(long waitedNs) {
    return leaving || waitedNs >= longestWait.toNanos();
  }

  /** Has origins wait for room no longer, since the program will take nothing more. */
  public void stopWaiting() {
    leaving = true;
  }
}
