package org.canele.engine.rail;

import static java.util.Objects.requireNonNull;

import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.util.ArrayDeque;
import java.util.Queue;
import java.util.function.Consumer;
import org.canele.core.driver.ClaimTrack;
import org.canele.core.driver.FetchTrack;
import org.canele.core.driver.LargeTrack;
import org.canele.core.driver.Profile;
import org.canele.core.driver.Profile.Capability;
import org.canele.core.driver.Rail;
import org.canele.core.driver.RailListener;
import org.canele.core.driver.SmallTrack;
import org.canele.core.engine.Engine.RailState;
import org.canele.core.strategy.Gate;
import org.canele.engine.packet.Carrier;
import org.canele.engine.packet.EngineError;
import org.canele.engine.packet.PacketBuffer;
import org.canele.engine.packet.Piece;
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
  /** Whether the engine must keep packets on this rail until they are acknowledged. */
  public final boolean lossy;

  /** The peer's number for this rail, or 0 until its first packet has come. */
  public int peerGeneration;

  public final Outlet outlet;

  final RailEvents gate;
  final Wrappers wrappers;
  final Views views = new Views();
  @Nullable String failure;

  private final Port port;
  private final Rail rail;
  private final @Nullable LargeTrack large;
  private final @Nullable FetchTrack fetches;
  private final RateMeter meter = new RateMeter();
  private final int generation;
  private boolean closed;

  /** A view of the memory that the last packet came in. Most drivers have only one such. */
  private PacketBuffer incoming = new PacketBuffer(MemorySegment.NULL);

  private final Queue<Piece> awaited = new ArrayDeque<>();
  private long awaitedBytes;
  private long payloadEnded;
  private long pieceBytesSent;

  ActiveRail(Port port, Rail rail, int generation, RailEvents gate, Wrappers wrappers) {
    this.port = port;
    this.rail = rail;

    this.large = rail.large();
    this.fetches = rail.fetches();
    this.gate = gate;
    this.wrappers = wrappers;
    this.generation = generation;
    this.lossy = !has(Capability.HANDS_BACK);
    SmallTrack small = rail.small();
    this.outlet =
        small instanceof ClaimTrack claims
            ? new ClaimOutlet(this, claims)
            : new PostOutlet(this, small);
  }

  public int generation() {
    return generation;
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

  public void post(Piece piece) {
    LargeTrack track = requireNonNull(large);
    if (piece.owner().isIncoming()) {
      hand(piece, track::receive);
    } else {
      pieceBytesSent += piece.length();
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
    port.armed = false;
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
  // Equal segments may differ in their length and their arena.
  @SuppressWarnings({"ReferenceEquality", "MemorySegmentReferenceEquality"})
  public void received(MemorySegment buffer, long offset, int length) {
    if (closed) {
      return;
    }
    try {
      if (buffer != incoming.segment && PacketBuffer.canView(buffer)) {
        incoming = views.of(buffer);
      }
      if (buffer == incoming.segment) {
        gate.received(this, incoming, (int) offset, length);
      } else {
        byte[] copy = buffer.asSlice(offset, length).toArray(ValueLayout.JAVA_BYTE);
        gate.received(this, new PacketBuffer(MemorySegment.ofArray(copy)), 0, length);
      }
    } catch (LinkageError ours) {
      throw new EngineError(ours);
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

  void threw(Throwable cause) {
    port.fault(cause);
    failed("the driver threw " + cause);
  }

  void start() {
    port.started.add(this);
    port.armed = false;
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
    return new RailState(name(), choice, outlet.packetsSent, outlet.bytesSent + pieceBytesSent);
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
