package org.canele.engine.rail;

import java.lang.foreign.MemorySegment;
import java.util.function.Consumer;
import org.canele.core.ring.Ring;
import org.canele.core.ring.RingReader;
import org.canele.core.ring.RingTrack;
import org.canele.core.ring.RingWriter;
import org.canele.core.ring.SleepFlag;

/** The rings of a {@link RingTrack}, worked with no call to the driver unless the peer sleeps. */
public final class Rings {
  private final RingTrack track;
  private final RingWriter writer;
  private final RingReader reader;
  private final SleepFlag peerFlag;
  private final Consumer<Throwable> onThrow;

  Rings(RingTrack track, Consumer<Throwable> onThrow) {
    this.track = track;
    this.writer = track.writer();
    this.reader = track.reader();
    this.peerFlag = track.peerFlag();
    this.onThrow = onThrow;
  }

  public MemorySegment outgoing() {
    return writer.lane();
  }

  /** Returns where the next packet goes, or -1 if {@code bytes} do not fit now. */
  public long nextOffset(int bytes) {
    return writer.makeRoom(bytes) ? writer.offset() : -1;
  }

  /** Sends the packet that has been written there. */
  public void publish(int length) {
    writer.publish(length);
    wakePeer();
  }

  public MemorySegment incoming() {
    return reader.lane();
  }

  public long incomingOffset() {
    return reader.offset();
  }

  /** Returns the next packet's length, 0 if there is none, or -1 for what a poll must see to. */
  public int peek() {
    int length = reader.peek();
    return length != Ring.WRAP && reader.fits(length) ? length : -1;
  }

  /** Passes that packet, so that no poll reports it. */
  public void pass(int length) {
    if (reader.consume(length)) {
      wakePeer();
    }
  }

  private void wakePeer() {
    if (peerFlag.claim()) {
      try {
        track.ringDoorbell();
      } catch (RuntimeException | LinkageError cause) {
        onThrow.accept(cause);
      }
    }
  }
}
