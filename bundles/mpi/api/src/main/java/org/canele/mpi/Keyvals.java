package org.canele.mpi;

import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import org.canele.mpi.error.ErrorClass;

/** The attribute keys that a program has made, for one kind of object. Any thread may use it. */
public final class Keyvals {
  /** The keys below this are the predefined ones. */
  private static final int FIRST = 100;

  private final AtomicInteger next = new AtomicInteger(FIRST);
  private final Set<Integer> live = ConcurrentHashMap.newKeySet();

  /** Returns a new key. */
  public int create() {
    int key = next.getAndIncrement();
    live.add(key);
    return key;
  }

  /** Ends a key's life. */
  public void free(int key) {
    live.remove(checked(key));
  }

  int checked(int key) {
    if (!live.contains(key)) {
      throw ErrorClass.KEYVAL.error(
          "keyval is " + key + ", which createKeyval did not make, or which has been freed");
    }
    return key;
  }
}
