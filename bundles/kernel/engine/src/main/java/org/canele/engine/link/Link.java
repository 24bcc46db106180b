package org.canele.engine.link;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElseGet;
import static org.canele.engine.packet.Wire.check;

import java.lang.foreign.MemorySegment;
import java.nio.IntBuffer;
import java.nio.LongBuffer;
import java.util.ArrayDeque;
import java.util.HashMap;
import java.util.Map;
import java.util.Queue;
import org.canele.core.driver.PacketWrapper;
import org.canele.core.engine.Counter;
import org.canele.core.memory.Memory;
import org.canele.core.memory.TypedViews;
import org.canele.engine.EngineContext;
import org.canele.engine.link.Wrapper.Holder;
import org.canele.engine.packet.ControlRecord;
import org.canele.engine.packet.MalformedPacketException;
import org.canele.engine.packet.PacketWriter;
import org.canele.engine.packet.Wire;
import org.canele.engine.request.Failure;
import org.jspecify.annotations.Nullable;

/**
 * The part of a gate that makes one ordered stream of packets, in each direction, out of whatever
 * rails there are. It numbers and acknowledges packets, and carries the credit in their headers. It
 * has at most one packet open for records, and knows nothing of what they say.
 *
 * <p>A driver's callbacks only record the event and put the link on the {@link ReadyList}. Later,
 * {@link #serve} closes rails and sends what is waiting.
 */
public final class Link {
  /** The bookkeeping bytes that are counted for each packet that arrives out of order. */
  private static final int EARLY_OVERHEAD = 128;

  /** A gate's life, in this order. It can skip a state, and never goes back. */
  public enum State {
    /** No rail has worked yet. */
    CONNECTING,
    /** Messages pass, or wait while a rail is replaced. */
    OPEN,
    /** The peer has said goodbye. The rails stay until it has had its acknowledgement. */
    ENDED,
    /** Nothing more is sent or read. */
    CUT_OFF
  }

  /** The rest of the gate. */
  public interface Owner {
    /** Acts on the records of the next packet. */
    void read(TypedViews buffer, int at, int length);

    /** Does what is due, and calls {@link #sendAll}. Returns false if a track had no room. */
    boolean serve();

    /** The working rails have changed. {@code best} carries the packets from now on. */
    void railsChosen(@Nullable ActiveRail best);

    /** A rail has closed, and has handed back what it had. */
    void railClosed(ActiveRail rail);

    /** Returns how many messages can be under way in both directions. */
    long maxUnderWay();

    /** Gives the peer up. The error message is "rank N", followed by {@code cause}. */
    void giveUp(String cause);
  }

  public final int peer;
  public final RailSet rails;
  public final Credit credit;

  /** How many unreceived announcements this rank has promised to keep for the peer. */
  public final int room;

  /** How many the peer has promised to keep for this rank, as its greeting says. */
  public int roomAtPeer;

  public State state = State.CONNECTING;

  /** Why the gate has ended. It is null until the state {@code ENDED}. */
  public @Nullable Failure ending;

  /** The packet that records are being added to, if there is one. */
  public @Nullable Sink open;

  /** The number of control records and messages that wait, and must go before a new message. */
  public int backlog;

  /** The {@link ReadyList} queues that this link is in, as a bit mask. */
  public int queues;

  public final Queue<ControlRecord> controls = new ArrayDeque<>();
  public int controlBytes;

  /** The bytes asked for as chunks that have not come. */
  public long awaitedInPackets;

  public long sent;
  public long acknowledged;
  public boolean ackDue;

  final Owner owner;
  final KeptPackets kept;
  final Watchdog watchdog;

  private final EngineContext context;
  private @Nullable Sink sink;
  private boolean railsChanged;

  private long lastWithMessage;

  /** The number of the last packet that has been read. */
  public long processed;

  /** The number of packets read that the peer must keep until this rank acknowledges them. */
  private int unreported;

  /** Copies of the packets that arrived out of order, by sequence number. */
  private final Map<Long, byte[]> early = new HashMap<>();

  private long earlyBytes;

  public Link(EngineContext context, int peer, Owner owner) {
    this.context = context;
    this.peer = peer;
    this.owner = owner;
    credit = new Credit(context.credit.take(context.settings.creditBytes()));
    room = context.announcements.take(context.settings.maxAnnouncements());
    rails = new RailSet(context, peer, this);
    kept = new KeptPackets(context);
    watchdog = new Watchdog(context, this);
  }

  /** Has the link served before the present call into the engine returns or waits. */
  public void schedule() {
    context.readyList.add(this, ReadyList.DUE);
  }

  /** Schedules the link during a shutdown, since the goodbye may be waiting for this transfer. */
  public void transferEnded() {
    if (context.leaving) {
      schedule();
    }
  }

  /** Lets the next short sends wait to share a packet. */
  public void startBurst() {
    context.readyList.add(this, ReadyList.BURSTING);
  }

  /** Does what the link was waiting in a queue of the {@link ReadyList} for. */
  void resume(int queue) {
    if (queue == ReadyList.OWING_ACK) {
      if (unreported > 0) {
        ackAtOnce();
      }
    } else if (queue == ReadyList.WITHOUT_ROOM || !commit() || backlog > 0) {
      schedule();
    }
  }

  /** Has the rails checked again, because one has come up, failed or changed. */
  public void railsChanged() {
    railsChanged = true;
    schedule();
  }

  /** Does all that is due. Returns false if a track had no room, so that some of it remains. */
  boolean serve() {
    if (railsChanged) {
      railsChanged = false;
      if (state == State.CUT_OFF) {
        rails.close();
        early.clear();
      }
      rails.update();
      if (state == State.CONNECTING && rails.best != null) {
        state = State.OPEN;
        context.watchers.opened(peer);
      }
      // The last acknowledgement or grant may have been lost with a rail.
      ackAtOnce();
    }
    boolean greeted = true;
    for (int i = 0; i < rails.all.size(); i++) {
      greeted &= greet(rails.all.get(i));
    }
    return owner.serve() && greeted;
  }

  /** Sends the first packet on a new rail. Returns false if there is no room for it yet. */
  private boolean greet(ActiveRail fresh) {
    Sink packet = fresh.sink;
    if (!packet.greeted && packet.claim(Wire.GREETING_BYTES, false)) {
      packet.greeted = true;
      packet.putWord(0, context.incarnation);
      packet.putWord(1, rails.peerIncarnation);
      packet.length = Wire.GREETING_BYTES;
      packet.seal(fresh.generation, room, credit.report());
      packet.commit(Sink.UNNUMBERED);
      if (fresh.needsAcks) {
        watchdog.start();
      }
    }
    return packet.greeted;
  }

  void use(@Nullable ActiveRail best) {
    sink = best == null ? null : best.sink;
    if (open != null && !open.equals(sink)) {
      commit();
    }
    owner.railsChosen(best);
  }

  public void send(ControlRecord.Kind kind, long id) {
    send(kind, id, 0, 0, 0, ControlRecord.NO_BYTES);
  }

  public void send(
      ControlRecord.Kind kind, long id, long offset, long size, int rail, byte[] payload) {
    if (ending == null) {
      ControlRecord control = requireNonNullElseGet(context.controlPool.take(), ControlRecord::new);
      controls.add(control.set(kind, id, offset, size, rail, payload));
      controlBytes += control.bytes();
      backlog++;
      schedule();
    }
  }

  /** Adds the oldest control record, and returns false if there is none or it does not fit. */
  public boolean packControl(PacketWriter packet) {
    ControlRecord control = controls.peek();
    if (control == null || control.bytes() > packet.room) {
      return false;
    }
    controls.remove().writeTo(packet);
    controlBytes -= control.bytes();
    context.controlPool.keep(control);
    backlog--;
    return true;
  }

  /**
   * Resends the packets that need it. Then it fills packets, each from the first source that has
   * records, until none has any. Returns false if the rail ran out of room.
   */
  public boolean sendAll(RecordSource[] sources) {
    Sink track = sink;
    if (track == null) {
      return true;
    }
    if (!track.greeted || !commit() || (kept.any && !kept.resend(track, acknowledged))) {
      return false;
    }
    for (int i = 0; i < sources.length && (!kept.any || kept.admitAfter(sent)); i++) {
      int bytes = sources[i].nextPacketBytes();
      if (bytes > 0) {
        if (open(bytes, false) == null) {
          return false;
        }
        sources[i].fill(track);
        if (!commit()) {
          return false;
        }
        i = -1;
      }
    }
    if (ackDue && track.claim(Wire.HEADER_BYTES, false)) {
      open = track;
      commit();
    }
    return !ackDue;
  }

  /**
   * Commits the open packet and opens another, or returns null if none can be sent yet.
   *
   * @param held whether the packet may stay open after this call into the engine, for a burst
   */
  public @Nullable Sink open(int bytes, boolean held) {
    Sink packet = sink;
    if (packet == null || (open != null && !commit()) || (kept.any && !kept.admitAfter(sent))) {
      return null;
    }
    open = packet.greeted && packet.claim(bytes, held) ? packet : null;
    return open;
  }

  /**
   * Numbers and sends the open packet, if there is one. Returns false if that must wait for room. A
   * packet with no records is sent as a header alone, with no sequence number.
   *
   * <p>It is kept over HotSpot's inlining limit, so that it is compiled only once.
   */
  public boolean commit() {
    Sink packet = open;
    if (packet == null || (packet.equals(sink) && !packet.canCommit())) {
      return packet == null;
    }
    assert packet.length % Long.BYTES == 0 && packet.room >= 0
        : "a packet of " + packet.length + " bytes has " + packet.room + " left";
    assert acknowledged <= sent : "rank " + peer + " has acknowledged " + acknowledged;
    boolean numbered = packet.length > Wire.HEADER_BYTES;
    long sequence = numbered ? sent + 1 : Sink.UNNUMBERED;
    packet.seal(
        numbered ? (int) sequence : packet.rail.generation, (int) processed, credit.report());
    open = null;
    unreported = 0;
    ackDue = false;
    sent += numbered ? 1 : 0;
    lastWithMessage = packet.hasMessage ? sent : lastWithMessage;
    if (packet.equals(sink)) {
      packet.commit(sequence);
    } else {
      // The best rail changed while this packet was open, so it is resent on the new one.
      handedBack(packet.buffer.segment, packet.start, packet.length);
      packet.drop();
    }
    return true;
  }

  /** Keeps a packet until it is acknowledged, for a rail that cannot hand packets back. */
  void keep(Wrapper packet, ActiveRail rail) {
    packet.carrier = rail;
    kept.add(packet);
    watchdog.start();
  }

  /** Takes a sealed packet that may not have arrived, to send it on another rail. */
  void handedBack(MemorySegment buffer, long offset, int length) {
    int[] number = {0};
    Memory.copyIn(number, 0, buffer, offset + PacketWrapper.FRAME_BYTES, Integer.BYTES);
    long sequence = Wire.widen(number[0], sent);
    if (ending == null && length > Wire.GREETING_BYTES && sequence > acknowledged) {
      kept.addToResend(buffer, offset, length, sequence);
    }
  }

  /** Takes this link's packets out of the memory of a rail that is about to close. */
  void closing(ActiveRail rail) {
    if (rail.sink.equals(sink)) {
      use(null);
    }
    kept.recall(rail, acknowledged);
    if (rail.peerGeneration != 0 && ending == null) {
      context.count(Counter.RAILS_CLOSED);
      send(ControlRecord.Kind.RAIL_CLOSED, 0, 0, 0, rail.peerGeneration, ControlRecord.NO_BYTES);
    }
  }

  /**
   * Takes a packet from any rail, and has its records read in sequence order.
   *
   * <p>It is kept over HotSpot's inlining limit, so that it is compiled only once.
   */
  void accept(ActiveRail from, TypedViews buffer, int at, int length) {
    try {
      if (state == State.CUT_OFF) {
        return;
      }
      if (length < Wire.HEADER_BYTES || length > PacketWrapper.MOST_PACKET_BYTES) {
        throw new MalformedPacketException("a packet of impossible length");
      }
      int number = (int) (buffer.longs.get(at >> 3) >> Integer.SIZE);
      long creditAndAck = buffer.longs.get((at >> 3) + 1);
      if (from.peerGeneration == 0 || length == Wire.GREETING_BYTES) {
        acceptGreeting(from, buffer, at, length);
        return;
      }
      credit.allow((int) (creditAndAck >> Integer.SIZE));
      // A packet that was sent again carries an old acknowledgement.
      acknowledged += Math.max(0, (int) creditAndAck - (int) acknowledged);
      if (acknowledged > sent) {
        throw new MalformedPacketException("an acknowledgement of no packet");
      }
      if (kept.any && kept.releaseUpTo(acknowledged, sent)) {
        schedule();
      }
      if (length < Wire.GREETING_BYTES) {
        return;
      }
      if (number != (int) (processed + 1)) {
        acceptOutOfOrder(Wire.widen(number, processed), buffer, at, length);
        return;
      }
      processed++;
      owner.read(buffer, at, length);
      // Once one packet needs an acknowledgement, later ones count against the peer's window too.
      if (from.needsAcks || unreported > 0) {
        oweAck();
      }
      if (earlyBytes > 0) {
        readEarlyPackets();
      }
    } catch (MalformedPacketException cause) {
      owner.giveUp("has broken the protocol by sending " + cause.getMessage());
    } catch (RuntimeException cause) {
      // Part of the packet has been acted on, so it can be neither repeated nor skipped.
      owner.giveUp("is cut off, because reading its packet met " + cause);
    }
  }

  /** Copies a packet that lies on the heap, or not at a multiple of 8, to where it can be read. */
  void acceptCopy(ActiveRail from, MemorySegment source, long offset, int length) {
    Wrapper copy = context.wrappers.take(true, Holder.ENGINE);
    try {
      MemorySegment.copy(
          source, offset, copy.buffer(), 0, Math.clamp(length, 0, PacketWrapper.MOST_PACKET_BYTES));
      accept(from, requireNonNull(copy.own), 0, length);
    } finally {
      copy.release(Holder.ENGINE);
    }
  }

  /** Checks that a new rail joins this gate's two engines. Until then it carries nothing. */
  private void acceptGreeting(ActiveRail from, TypedViews buffer, int at, int length) {
    IntBuffer ints = buffer.ints;
    LongBuffer longs = buffer.longs;
    if (length != Wire.GREETING_BYTES) {
      from.failed("its first packet was no greeting");
    } else if (from.peerGeneration == 0
        && rails.greeted(
            from, ints.get(at / 4 + 1), longs.get(at / 8 + 2), longs.get(at / 8 + 3))) {
      roomAtPeer = ints.get(at / 4 + 2);
      credit.allow(ints.get(at / 4 + 3));
      context.observers.railOpened(peer, from.name());
    }
  }

  private void oweAck() {
    if (++unreported >= KeptPackets.WINDOW / 2) {
      ackAtOnce();
    } else {
      context.readyList.add(this, ReadyList.OWING_ACK);
    }
  }

  private void acceptOutOfOrder(long sequence, TypedViews buffer, int at, int length) {
    if (sequence <= processed || early.containsKey(sequence)) {
      context.count(Counter.DUPLICATES);
      ackAtOnce();
      return;
    }
    // The limit covers all that may be under way, with each record in a packet of its own. The
    // packets that are still missing count against it too.
    long limit = 4L * credit.window + 768 * owner.maxUnderWay() + 2 * awaitedInPackets + (8 << 20);
    long between = Math.max(0, sequence - processed - early.size()) * EARLY_OVERHEAD;
    earlyBytes += length + EARLY_OVERHEAD;
    check(earlyBytes + between <= limit, "too much past a packet that is missing");
    context.count(Counter.EARLY);
    early.put(sequence, buffer.toArray(at, length));
  }

  /** Copies each to direct memory first, since a heap buffer would deoptimize the parser. */
  private void readEarlyPackets() {
    for (byte[] next = early.remove(processed + 1);
        next != null;
        next = early.remove(processed + 1)) {
      processed++;
      earlyBytes -= next.length + EARLY_OVERHEAD;
      Wrapper copy = context.wrappers.take(true, Holder.ENGINE);
      try {
        requireNonNull(copy.own).bytes.put(0, next);
        owner.read(copy.own, 0, next.length);
      } finally {
        copy.release(Holder.ENGINE);
      }
      ackAtOnce();
    }
  }

  /** Has the acknowledgement and the credit sent, in a header alone if no packet is due. */
  public void ackAtOnce() {
    ackDue = true;
    schedule();
  }

  /** Asks the peer for an acknowledgement, and returns the last packet that has had one. */
  long requestAcknowledgement() {
    send(ControlRecord.Kind.ACK_REQUEST, 0);
    return acknowledged;
  }

  public boolean hasUnsent() {
    return backlog > 0 || open != null;
  }

  /** Tells whether the peer may lack a message whose send has ended. */
  public boolean hasUnacknowledgedMessage() {
    return acknowledged < lastWithMessage || (open != null && open.hasMessage);
  }

  /** Enters the state {@code ENDED}, and drops what the peer no longer needs. */
  public void end(Failure why) {
    ending = why;
    state = State.ENDED;
    backlog -= controls.size();
    controls.clear();
    controlBytes = 0;
    if (open != null) {
      open.drop();
      open = null;
    }
    kept.discard();
  }
}
