package org.canele.drivers.shm;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.util.concurrent.atomic.AtomicBoolean;
import org.canele.core.driver.FetchTrack;
import org.canele.core.driver.LargeTrack;
import org.canele.core.driver.PacketWrapper;
import org.canele.core.driver.Rail;
import org.canele.core.driver.RailListener;
import org.canele.core.driver.SmallTrack;
import org.canele.core.ring.Ring;
import org.canele.core.ring.RingReader;
import org.canele.core.ring.RingTrack;
import org.canele.core.ring.RingWriter;
import org.canele.core.ring.SleepFlag;
import org.jspecify.annotations.Nullable;

/** Both tracks to one peer. The engine's lock guards it, but for what the doorbell thread sets. */
final class ShmRail implements Rail, RingTrack, LargeTrack, FetchTrack {
  private static final int PACKETS_PER_POLL = 32;
  private static final int LONG_PACKET_BYTES = 4096;
  private static final int CHUNKS_PER_POLL = 4;

  private final ShmEndpoint endpoint;
  private final RailSetup.Link link;
  private final MemorySegment out;
  private final MemorySegment in;
  private final RingWriter writer;
  private final RingReader reader;
  private final Pipeline sending;
  private final Pipeline receiving;
  private final SleepFlag ownFlag;
  private final SleepFlag peerFlag;
  private final ByteBuffer ring = ByteBuffer.allocateDirect(1);
  private final AtomicBoolean closed = new AtomicBoolean();

  private @Nullable RailListener listener;

  /** The length of the packet that last found no room, until it has some. */
  private int refusedBytes;

  /** Whether the last poll found a packet. */
  private boolean streaming;

  /** False only if neither pipeline has a piece. */
  private boolean piping;

  private volatile boolean peerGone;

  ShmRail(ShmEndpoint endpoint, RailSetup.Link link) {
    this.endpoint = endpoint;
    this.link = link;
    out = link.out();
    in = link.in();
    writer = new RingWriter(out);
    reader = new RingReader(in);
    sending = new Pipeline(out, link.layout().pipelineBytes(), true);
    receiving = new Pipeline(in, link.layout().pipelineBytes(), false);
    ownFlag = new SleepFlag(in);
    peerFlag = new SleepFlag(out);
  }

  @Override
  public SmallTrack small() {
    return this;
  }

  @Override
  public LargeTrack large() {
    return this;
  }

  @Override
  public FetchTrack fetches() {
    return this;
  }

  @Override
  public void fetch(PacketWrapper piece, MemorySegment source, MemorySegment flag) {
    piece.copyIn(source, 0, piece.length());
    if (piece.remaining() == 0) {
      Layout.INT.setRelease(flag, 0L, 0);
      piece.complete();
    }
  }

  @Override
  public void start(RailListener events) {
    listener = events;
    endpoint.started(this);
  }

  @Override
  public boolean hasRoom(int bytes) {
    boolean room = writer.makeRoom(bytes);
    refusedBytes = room ? 0 : bytes;
    return room;
  }

  @Override
  public void lend(PacketWrapper packet) {
    packet.useBuffer(out, writer.offset(), writer.room(), null);
  }

  @Override
  public void post(PacketWrapper packet) {
    writer.publish((int) packet.length());
    wakePeer();
    packet.complete();
  }

  @Override
  public RingWriter writer() {
    return writer;
  }

  @Override
  public RingReader reader() {
    return reader;
  }

  @Override
  public SleepFlag peerFlag() {
    return peerFlag;
  }

  @Override
  public void send(PacketWrapper piece) {
    sending.add(piece);
    piping = true;
    step(sending);
  }

  @Override
  public void receive(PacketWrapper piece) {
    receiving.add(piece);
    piping = true;
  }

  int poll() {
    // Read first: all that the peer wrote before it went must still be seen below.
    boolean gone = peerGone;
    int done = readPackets();
    if (piping) {
      done += step(receiving) + step(sending);
      piping = sending.hasPieces() || receiving.hasPieces();
    }
    if (gone && done == 0) {
      requireNonNull(listener).failed("the peer has closed its end");
      return 1;
    }
    return done;
  }

  private int readPackets() {
    // After a lone packet, the look at the next line would be a cache miss in its way (benchmark
    // latency).
    int most = streaming ? PACKETS_PER_POLL : 1;
    int packets = 0;
    for (int length = reader.peek(); length != 0; length = reader.peek()) {
      RailListener events = requireNonNull(listener);
      if (!reader.fits(length)) {
        events.failed("the ring holds a packet that runs past its end");
        break;
      }
      if (length != Ring.WRAP) {
        reader.fetchAhead(length);
        events.received(in, reader.offset(), length);
      }
      if (reader.consume(length)) {
        wakePeer();
      }
      // After a long packet, the program may be about to post the receive for the next.
      if (++packets == most || length >= LONG_PACKET_BYTES) {
        break;
      }
    }
    streaming = packets > 0;
    if (packets == 0) {
      reader.report();
    }
    return packets;
  }

  private int step(Pipeline pipeline) {
    int chunks = 0;
    while (chunks < CHUNKS_PER_POLL && pipeline.step()) {
      chunks++;
      wakePeer();
    }
    return chunks;
  }

  private void wakePeer() {
    if (peerFlag.claim()) {
      ringDoorbell();
    }
  }

  @Override
  public void ringDoorbell() {
    try {
      // A socket too full to take the byte holds others that will wake the peer.
      link.socket().write(ring.clear());
    } catch (IOException gone) {
      markPeerGone();
    }
  }

  /** Raises the flag, and tells whether there is still nothing to do. */
  boolean arm() {
    reader.report();
    ownFlag.raise();
    if (refusedBytes != 0 && hasRoom(refusedBytes)) {
      return false;
    }
    return reader.peek() == 0 && !sending.canStep() && !receiving.canStep() && !peerGone;
  }

  void disarm() {
    ownFlag.lower();
  }

  /** Called by any thread. */
  void markPeerGone() {
    peerGone = true;
    endpoint.wake();
  }

  @Override
  public void close() {
    if (!closed.compareAndSet(false, true)) {
      return;
    }
    if (listener != null) {
      endpoint.stopped(this);
      writer.forEachUnread(listener::handBack);
      sending.clear();
      receiving.clear();
    }
    endpoint.hangUp(link.socket());
    link.arena().close();
  }
}
