package org.canele.drivers.shm;

import static org.openjdk.jcstress.annotations.Expect.ACCEPTABLE;
import static org.openjdk.jcstress.annotations.Expect.FORBIDDEN;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import org.openjdk.jcstress.annotations.Actor;
import org.openjdk.jcstress.annotations.JCStressTest;
import org.openjdk.jcstress.annotations.Outcome;
import org.openjdk.jcstress.annotations.State;
import org.openjdk.jcstress.infra.results.II_Result;
import org.openjdk.jcstress.infra.results.ZZ_Result;

/** The two ends of a ring and its sleep flag, against each other. */
public final class RingRaces {
  private static final int LENGTH = 100;
  private static final int PAYLOAD = 7;

  private RingRaces() {}

  /** The start of a lane: enough for one packet and the mark after it. */
  static final class Lane {
    final MemorySegment memory = Arena.ofAuto().allocate(Ring.offset(256), Long.BYTES);
    final RingWriter writer = new RingWriter(memory);
    final RingReader reader = new RingReader(memory);
    final SleepFlag readersFlag = new SleepFlag(memory);
    final SleepFlag writersFlag = new SleepFlag(memory);

    void write() {
      memory.set(ValueLayout.JAVA_INT, writer.claim(LENGTH) + LENGTH - Integer.BYTES, PAYLOAD);
      writer.commit(LENGTH);
    }

    int read() {
      return memory.get(ValueLayout.JAVA_INT, reader.offset + LENGTH - Integer.BYTES);
    }
  }

  /** A packet whose mark is seen is whole, and old bytes after it are not taken for another. */
  @JCStressTest
  @Outcome(id = "-1, 0", expect = ACCEPTABLE, desc = "not there yet")
  @Outcome(id = "7, 0", expect = ACCEPTABLE, desc = "whole, and alone")
  @Outcome(expect = FORBIDDEN, desc = "torn, or followed by old payload")
  @State
  public static class PacketArrivesWholeAndAlone {
    private final Lane lane = new Lane();

    public PacketArrivesWholeAndAlone() {
      long next = Ring.next(0, LENGTH);
      lane.memory.set(ValueLayout.JAVA_INT, Ring.offset(next), Ring.mark(next, LENGTH));
    }

    @Actor
    public void write() {
      lane.write();
    }

    @Actor
    public void read(II_Result result) {
      int length = lane.reader.peek();
      result.r1 = -1;
      result.r2 = 0;
      if (length != 0) {
        result.r1 = lane.read();
        lane.reader.consume(length);
        result.r2 = lane.reader.peek();
      }
    }
  }

  /** A reader on its way to sleep sees the packet, or its writer rings. */
  @JCStressTest
  @Outcome(id = "false, false", expect = FORBIDDEN, desc = "the reader sleeps for ever")
  @Outcome(expect = ACCEPTABLE, desc = "seen, rung, or both")
  @State
  public static class NoWakeUpIsLost {
    private final Lane lane = new Lane();

    @Actor
    public void write(ZZ_Result result) {
      lane.write();
      result.r1 = lane.writersFlag.claim();
    }

    @Actor
    public void sleep(ZZ_Result result) {
      lane.readersFlag.raise();
      result.r2 = lane.reader.peek() != 0;
    }
  }

  /** A packet that a closing writer does not hand back has been acted on. */
  @JCStressTest
  @Outcome(id = "false, false", expect = FORBIDDEN, desc = "the packet is lost")
  @Outcome(expect = ACCEPTABLE, desc = "handed back, processed, or both")
  @State
  public static class PacketIsReadOrHandedBack {
    private final Lane lane = new Lane();
    private int processed;

    public PacketIsReadOrHandedBack() {
      lane.write();
    }

    @Actor
    public void read() {
      int length = lane.reader.peek();
      processed = lane.read();
      lane.reader.consume(length);
      lane.reader.report();
    }

    @Actor
    public void close(ZZ_Result result) {
      result.r1 = false;
      lane.writer.forEachUnread((_, _, length) -> result.r1 = length == LENGTH);
      result.r2 = processed == PAYLOAD;
    }
  }
}
