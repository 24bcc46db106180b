package org.canele.mcast.spi;

import java.lang.foreign.MemorySegment;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.NavigableMap;
import java.util.NavigableSet;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.concurrent.ThreadLocalRandom;
import org.canele.core.engine.Operation;
import org.jspecify.annotations.Nullable;

/** The multicasts that start at this rank. */
public final class Origin {
  /** Tells this life of the station from others. */
  public final long id = ThreadLocalRandom.current().nextLong();

  public final Map<Integer, Recipient> recipients = new HashMap<>();
  public final Set<Send> unfinished = new LinkedHashSet<>();

  /** The number of the latest multicast. */
  public long count;

  /** The multicasts to one rank that have not ended. */
  public static final class Recipient {
    public final NavigableSet<Long> numbers = new TreeSet<>();

    /** Those that are under way, and that it has not said it can keep. */
    public final NavigableSet<Long> window = new TreeSet<>();

    /** The last number of the window as it was last said to be full. */
    public long fullAt;

    /** Those that wait for a place in the window, by number. */
    public final NavigableMap<Long, Send> waiting = new TreeMap<>();

    /** The numbers that it has asked about. */
    public final NavigableSet<Long> asked = new TreeSet<>();
  }

  /** A multicast at its root. */
  public static final class Send implements Fanout.Owner {
    public final MemorySegment payload;
    public final Operation operation;

    /** Null until a provider has numbered the multicast. */
    public @Nullable Envelope envelope;

    /** How many recipients' windows it waits for. */
    public int blocked;

    Send(MemorySegment payload, Operation operation) {
      this.payload = payload;
      this.operation = operation;
    }
  }

  Origin() {}
}
