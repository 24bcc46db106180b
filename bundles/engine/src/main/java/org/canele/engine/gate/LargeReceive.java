package org.canele.engine.gate;

import static java.util.Objects.requireNonNull;
import static org.canele.engine.packet.Wire.check;

import java.util.ArrayDeque;
import java.util.Deque;
import org.canele.CaneleException.Reason;
import org.canele.core.strategy.Gate;
import org.canele.engine.match.Arrival;
import org.canele.engine.packet.Control;
import org.canele.engine.packet.EngineError;
import org.canele.engine.packet.Holder;
import org.canele.engine.packet.PacketBuffer;
import org.canele.engine.packet.Piece;
import org.canele.engine.rail.ActiveRail;
import org.canele.engine.request.Failure;
import org.canele.engine.request.Offer;
import org.canele.engine.request.ReceiveRequest;
import org.jspecify.annotations.Nullable;

/**
 * The receiver's side of one rendezvous: an announcement that waits for its receive, and then the
 * ranges that are still missing. A failure is reported only once no driver has a piece.
 */
final class LargeReceive extends Arrival implements Piece.Owner, Gate.LargeReceive {
  static final Failure ABORTED =
      new Failure(Reason.MEMORY, "the sender's memory was closed or could not be read");

  final long id;
  final long channel;
  private final GateContext context;
  private final PeerGate gate;
  private final int senderPriority;

  /** Whether the sender of an offer must be told of its end even after a fetch. */
  boolean senderWaits;

  /** Whether it counts against the room that the peer was promised. */
  boolean takesRoom;

  private Offer.@Nullable Place place;
  private boolean fetching;

  private @Nullable Transfer transfer;
  private @Nullable Failure failure;
  private boolean ended;

  /** What exists only after the match, since a great many announcements may wait. */
  private static final class Transfer {
    final ReceiveRequest receive;
    final Deque<Piece> unasked = new ArrayDeque<>(1);
    final PostedPieces posted = new PostedPieces();
    long unaskedBytes;
    long chunkBytes;

    Transfer(ReceiveRequest receive) {
      this.receive = receive;
    }
  }

  LargeReceive(
      GateContext context,
      PeerGate gate,
      long id,
      long channel,
      long tag,
      long size,
      int priority,
      byte[] header) {
    super(gate.peer, tag, size, header, context.clock.stamp());
    this.channel = channel;
    this.context = context;
    this.gate = gate;
    this.id = id;
    this.senderPriority = priority;
  }

  @Override
  protected void transfer(ReceiveRequest receive) {
    if (failure != null) {
      receive.finish(failure);
      return;
    }
    transfer = new Transfer(receive);
    gate.largeReceives.stopsWaiting(this);
    // A sender that withholds messages must learn that there is room, which no flag would tell it.
    senderWaits |= gate.search.active;
    if (place != null) {
      gate.fetches.add(this);
    } else {
      askSender();
    }
  }

  /** Gets the message with its sender's help, unless the announcement held all that is wanted. */
  void askSender() {
    ReceiveRequest receive = request();
    if (needsOnlyItsHeader()) {
      context.fill(receive, bytes());
      answer(Control.Kind.DONE);
    } else {
      miss(context.wrappers.piece(this, 0, receive.wanted()));
    }
  }

  boolean needsOnlyItsHeader() {
    return request().wanted() <= bytes().length;
  }

  /** Ends an offer whose flag has told the sender. */
  void endFromHeader() {
    forget();
    context.fill(request(), bytes());
  }

  void offeredAt(Offer.@Nullable Place where) {
    place = where;
  }

  Offer.Place place() {
    return requireNonNull(place);
  }

  /** Returns the piece for a driver to fetch. */
  Piece startFetch() {
    Piece piece = context.wrappers.piece(this, 0, request().wanted());
    requireNonNull(transfer).posted.add(piece);
    fetching = true;
    return piece;
  }

  @Override
  public boolean isWhole() {
    return place == null && super.isWhole();
  }

  boolean hasEnded() {
    return ended;
  }

  boolean isTransferring() {
    return transfer != null;
  }

  @Override
  public void refuse() {
    withdraw();
    failure = new Failure(Reason.CLOSED, "the engine has shut down");
    answer(Control.Kind.REFUSED);
  }

  void retract() {
    if (withdraw()) {
      answer(Control.Kind.RETRACTED);
    } else {
      gate.send(new Control(Control.Kind.MATCHED, id));
    }
  }

  /** Sends the last word on this message. */
  private void answer(Control.Kind kind) {
    gate.send(new Control(kind, id));
    forget();
  }

  private void forget() {
    ended = true;
    gate.largeReceives.forget(this);
  }

  private void miss(Piece piece) {
    Transfer active = requireNonNull(transfer);
    active.unasked.addFirst(piece);
    active.unaskedBytes += piece.length();
    gate.largeReceives.hasUnasked(this);
  }

  @Override
  public void ask(Gate.RailView view, long bytes) {
    Transfer active = transfer;
    if (bytes <= 0 || !(view instanceof ActiveRail rail) || !gate.rails.up().contains(rail)) {
      throw new IllegalArgumentException("a piece needs at least one byte, and a rail of its gate");
    }
    if (active == null || active.unasked.isEmpty()) {
      return;
    }
    try {
      askFor(active, rail, bytes);
    } catch (LinkageError ours) {
      throw new EngineError(ours);
    }
  }

  private void askFor(Transfer active, ActiveRail rail, long bytes) {
    Piece piece = active.unasked.removeFirst();
    if (piece.length() > bytes) {
      active.unasked.addFirst(piece.split(bytes, context.wrappers));
    }
    active.unaskedBytes -= piece.length();
    if (active.unaskedBytes == 0) {
      gate.largeReceives.hasNoneUnasked(this);
    }
    if (rail.hasLargeTrack()) {
      active.posted.add(piece);
      rail.post(piece);
      sendReady(piece, rail.peerGeneration);
      if (rail.lossy) {
        gate.watchdog.start();
      }
    } else {
      sendReady(piece, Control.IN_PACKETS);
      awaitChunks(piece.length());
      piece.release(Holder.ENGINE);
    }
  }

  private void sendReady(Piece piece, int rail) {
    gate.send(
        new Control(
            Control.Kind.READY, id, piece.position(), piece.length(), rail, piece.readyBytes()));
  }

  private void awaitChunks(long change) {
    requireNonNull(transfer).chunkBytes += change;
    gate.largeReceives.awaitedInPackets += change;
  }

  void chunk(long position, PacketBuffer buffer, int at, int size) {
    Transfer active = transfer;
    check(
        active != null
            && size <= active.chunkBytes
            && position >= 0
            && position <= active.receive.wanted() - size,
        "a chunk that was not asked for");
    awaitChunks(-size);
    gate.largeReceives.reconsider();
    Failure why = failure == null ? request().read(position, buffer, at, size) : null;
    if (why != null) {
      fail(why);
    }
    endIfComplete();
  }

  @Override
  public void pieceEnded(Piece piece) {
    requireNonNull(transfer).posted.remove(piece);
    if (fetching) {
      fetching = false;
      gate.fetches.ended();
      if (piece.isCompleted() && !senderWaits) {
        // The flag has told the sender.
        forget();
        request().finish(failure);
      }
    }
    if (piece.remaining() > 0 && failure == null) {
      context.count(Counter.RESUMED);
      if (piece.remaining() < piece.length()) {
        context.count(Counter.CLOSED_IN_MID_PIECE);
      }
      miss(context.wrappers.piece(this, piece.position(), piece.remaining()));
    }
    gate.largeReceives.reconsider();
    endIfComplete();
  }

  @Override
  public void memoryFailed(Failure why) {
    fail(why);
  }

  /** Gives up on a message that has not matched, and has the receive that matches it fail. */
  void lose(Failure why) {
    failure = why;
    ended = true;
    gate.largeReceives.forget(this);
  }

  /** Gives up on the message. One that has not matched is forgotten. */
  void fail(Failure why) {
    if (failure != null || ended) {
      return;
    }
    failure = why;
    Transfer active = transfer;
    if (active == null) {
      withdraw();
      answer(Control.Kind.DONE);
      return;
    }
    active.unasked.forEach(piece -> piece.release(Holder.ENGINE));
    active.unasked.clear();
    active.unaskedBytes = 0;
    gate.largeReceives.hasNoneUnasked(this);
    active.posted.revoke();
    endIfComplete();
  }

  private void endIfComplete() {
    Transfer active = requireNonNull(transfer);
    boolean allHere = active.unaskedBytes == 0 && active.chunkBytes == 0;
    if (!ended && active.posted.isEmpty() && (allHere || failure != null)) {
      awaitChunks(-active.chunkBytes);
      gate.largeReceives.reconsider();
      answer(Control.Kind.DONE);
      active.receive.finish(failure);
    }
  }

  @Override
  public ReceiveRequest request() {
    return requireNonNull(transfer).receive;
  }

  @Override
  public boolean isIncoming() {
    return true;
  }

  @Override
  public int priority() {
    return Math.max(senderPriority, request().priority());
  }

  @Override
  public long unasked() {
    return transfer == null ? 0 : transfer.unaskedBytes;
  }
}
