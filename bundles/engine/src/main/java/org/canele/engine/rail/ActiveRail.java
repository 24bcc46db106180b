package org.canele.engine.rail;

import static java.util.Objects.requireNonNull;

import java.lang.foreign.MemorySegment;
import java.util.ArrayDeque;
import java.util.Queue;
import java.util.function.Consumer;
import org.canele.core.driver.FetchTrack;
import org.canele.core.driver.LargeTrack;
import org.canele.core.driver.Profile;
import org.canele.core.driver.Profile.Capability;
import org.canele.core.driver.Rail;
import org.canele.core.driver.RailListener;
import org.canele.core.driver.SmallTrack;
import org.canele.core.engine.Engine.RailState;
import org.canele.core.ring.RingTrack;
import org.canele.core.strategy.Gate;
import org.canele.engine.packet.Carrier;
import org.canele.engine.packet.EngineError;
import org.canele.engine.packet.Holder;
import org.canele.engine.packet.Packet;
import org.canele.engine.packet.Piece;
import org.canele.engine.packet.Wire;
import org.canele.engine.packet.Wrappers;
import org.jspecify.annotations.Nullable;

/**
 * A driver's rail in the service of a gate. Every call to the rail goes through here, so that one
 * that throws, or reports after its time, does no harm.
 *
 * <p>Each end numbers its rails, and sends that <em>generation</em> in its greeting. A rail is up
 * once the peer's has come: records can then name the rail, and never mean a later one.
 */
public final class ActiveRail implements RailListener, Carrier, Gate.RailView {
  private final Port port;
  private final Rail rail;
  private final SmallTrack small;
  private final @Nullable Rings rings;
  private final @Nullable LargeTrack large;
  private final @Nullable FetchTrack fetches;
  private final RateMeter meter = new RateMeter();
  private final RailEvents gate;
  private final Wrappers wrappers;
  private final int generation;
  private final boolean lends;
  private final boolean handsBack;
  private final int eagerBytes;
  private final int wholeBytes;

  private int peerGeneration;
  private boolean greeted;
  private boolean closed;
  private @Nullable String failure;
  private final Queue<Piece> awaited = new ArrayDeque<>();
  private long awaitedBytes;
  private long payloadEnded;
  private long packetsSent;
  private long bytesSent;

  ActiveRail(Port port, Rail rail, int generation, RailEvents gate, Wrappers wrappers) {
    this.port = port;
    this.rail = rail;
    this.small = rail.small();
    this.large = rail.large();
    this.fetches = rail.fetches();
    this.gate = gate;
    this.wrappers = wrappers;
    this.generation = generation;
    this.lends = has(Capability.LENDS_BUFFERS);
    this.handsBack = has(Capability.HANDS_BACK);
    this.rings =
        handsBack && small instanceof RingTrack track ? new Rings(track, this::threw) : null;
    this.eagerBytes = Math.min(port.profile().eagerBytes(), Wire.MOST_EAGER_BYTES);
    this.wholeBytes =
        Math.min(eagerBytes, rings != null ? PartSizes.WHOLE_ON_RING : Wire.MOST_PAYLOAD_BYTES);
  }

  public int generation() {
    return generation;
  }

  /** Returns the peer's number for this rail, or 0 until its first packet has come. */
  public int peerGeneration() {
    return peerGeneration;
  }

  public int eagerBytes() {
    return eagerBytes;
  }

  /** Returns the longest eager message that goes in one record. A longer one goes in parts. */
  public int wholeBytes() {
    return wholeBytes;
  }

  /** Returns the length of the parts of a message of {@code size} bytes. */
  public int partBytes(long size) {
    return rings != null ? PartSizes.onRing((int) size) : PartSizes.elsewhere((int) size);
  }

  /** Tells whether the engine must keep packets on this rail until they are acknowledged. */
  public boolean isLossy() {
    return !handsBack;
  }

  @Override
  public boolean hasLargeTrack() {
    return large != null;
  }

  public boolean has(Capability capability) {
    return port.profile().capabilities().contains(capability);
  }

  public boolean canFetch() {
    return fetches != null;
  }

  public boolean hasFailed() {
    return failure != null;
  }

  /** Tells whether this end has sent its first packet. */
  public boolean isGreeted() {
    return greeted;
  }

  void heard(int generationOfPeer) {
    peerGeneration = generationOfPeer;
    gate.railsChanged();
  }

  /** Returns a number that grows whenever payload comes in on the large track. */
  public long payloadReceived() {
    return payloadEnded + bytesOfPieceUnderWay();
  }

  private long bytesOfPieceUnderWay() {
    Piece first = awaited.peek();
    return first == null ? 0 : first.length() - first.remaining();
  }

  private boolean hasRoom(int bytes) {
    port.touched();
    try {
      return failure == null && small.hasRoom(bytes);
    } catch (RuntimeException | LinkageError cause) {
      threw(cause);
      return false;
    }
  }

  /**
   * Returns an empty packet that can hold {@code bytes} and be posted, or null if there is no room.
   */
  public @Nullable Packet open(int bytes) {
    if (!hasRoom(bytes)) {
      return null;
    }
    if (!lends) {
      return wrappers.buffered();
    }
    Packet packet = wrappers.unbuffered();
    try {
      small.lend(packet);
      return packet;
    } catch (RuntimeException | LinkageError cause) {
      packet.release(Holder.ENGINE);
      threw(cause);
      return null;
    }
  }

  /** Returns the rail's rings, if it has any and both ends have greeted, until it fails. */
  public @Nullable Rings rings() {
    return peerGeneration == 0 || failure != null ? null : rings;
  }

  /** Counts a packet that was written straight into the ring. */
  public void countSent(int length) {
    packetsSent++;
    bytesSent += length;
  }

  public void post(Packet packet) {
    greeted = true;
    packetsSent++;
    bytesSent += packet.length();
    packet.postedOn(this);
    try {
      small.post(packet);
    } catch (RuntimeException | LinkageError cause) {
      if (handsBack && packet.isHeldBy(Holder.COMPLETION)) {
        // The driver may not know that it has the packet. A second copy does no harm.
        gate.handedBack(packet.buffer(), packet.offset(), (int) packet.length());
      }
      threw(cause);
    }
  }

  public void post(Piece piece) {
    LargeTrack track = requireNonNull(large);
    if (piece.owner().isIncoming()) {
      hand(piece, track::receive);
    } else {
      bytesSent += piece.length();
      hand(piece, track::send);
    }
  }

  public void prefetch(Piece whole) {
    hand(whole, requireNonNull(large)::prefetch);
  }

  public void fetch(Piece piece, MemorySegment source, MemorySegment flag) {
    hand(piece, _ -> requireNonNull(fetches).fetch(piece, source, flag));
  }

  /** On a rail that has failed, the piece only waits to be taken back. */
  private void hand(Piece piece, Consumer<Piece> driver) {
    if (piece.owner().isIncoming()) {
      if (awaited.isEmpty()) {
        meter.start(System.nanoTime());
      }
      awaited.add(piece);
      awaitedBytes += piece.length();
    }
    port.addUsers(1);
    port.touched();
    piece.postedOn(this);
    try {
      if (failure == null) {
        driver.accept(piece);
      }
    } catch (RuntimeException | LinkageError cause) {
      threw(cause);
    }
  }

  @Override
  public void pieceEnded(Piece piece) {
    port.addUsers(-1);
    if (piece.owner().isIncoming()) {
      long bytes = piece.length();
      awaited.remove(piece);
      awaitedBytes -= bytes;
      payloadEnded += bytes;
      meter.pieceCame(bytes, System.nanoTime());
    }
  }

  @Override
  public void received(MemorySegment buffer, long offset, int length) {
    if (!closed) {
      try {
        gate.received(this, buffer, offset, length);
      } catch (LinkageError ours) {
        throw new EngineError(ours);
      }
    }
  }

  @Override
  public void handBack(MemorySegment buffer, long offset, int length) {
    if (!closed) {
      try {
        gate.handedBack(buffer, offset, length);
      } catch (LinkageError ours) {
        throw new EngineError(ours);
      }
    }
  }

  @Override
  public void failed(String cause) {
    if (failure == null && !closed) {
      failure = cause;
      try {
        gate.railsChanged();
      } catch (LinkageError ours) {
        throw new EngineError(ours);
      }
    }
  }

  private void threw(Throwable cause) {
    port.fault(cause);
    failed("the driver threw " + cause);
  }

  void start() {
    port.started.add(this);
    port.touched();
    try {
      rail.start(this);
    } catch (RuntimeException | LinkageError cause) {
      threw(cause);
    }
  }

  /** Closes the rail and takes back all that its driver had. Returns why it failed. */
  String close() {
    gate.closing(this);

    try {
      rail.close();
    } catch (RuntimeException | LinkageError cause) {
      port.fault(cause);
    }
    closed = true;
    port.started.remove(this);
    wrappers.takeBack(this);
    gate.closed(this);
    return failure();
  }

  /** Has the driver let go of all memory, and ignores what it hands back. */
  void abort() {
    closed = true;
    failure = "the engine has failed";
    try {
      rail.close();
    } catch (RuntimeException | LinkageError cause) {
      port.fault(cause);
    }
  }

  /** Returns why the rail has failed. */
  public String failure() {
    return requireNonNull(failure);
  }

  Port port() {
    return port;
  }

  public RailState state(String choice) {
    return new RailState(name(), choice, packetsSent, bytesSent);
  }

  @Override
  public String name() {
    return port.name();
  }

  @Override
  public Profile profile() {
    return port.profile();
  }

  @Override
  public long awaitedBytes() {
    return large != null ? awaitedBytes - bytesOfPieceUnderWay() : gate.awaitedInPackets();
  }

  @Override
  public long measuredBytesPerSecond() {
    return meter.bytesPerSecond(System.nanoTime());
  }
}
