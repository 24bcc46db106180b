package mpi;

import java.lang.foreign.Arena;
import mpjbuf.Buffer;
import mpjbuf.sections.Sections;
import org.canele.CaneleException;
import org.canele.Data;
import org.canele.core.engine.TagSpace;
import org.canele.mpi.Communicator;
import org.canele.mpi.request.MpiRequest;
import org.canele.mpi.request.Statuses;
import org.canele.mpi.spi.PointToPoint;
import org.canele.mpi.spi.SendMode;
import org.canele.mpi.type.Scratch;
import org.canele.mpi.type.TypeMap;
import org.canele.mpi.type.Typed;
import org.canele.reduce.ElementType;
import org.jspecify.annotations.Nullable;

/**
 * A send or a receive that is under way, and the ways to make one. To the layer below, every
 * message is plain bytes.
 *
 * @param inbox null unless it receives from a rank
 */
record Transfer(MpiRequest request, @Nullable Inbox inbox) {
  /** Up to here a copy costs less than a packet, and lets sends share one. */
  private static final int MAX_BURST_BYTES = 256;

  private static final TypeMap BYTES = TypeMap.of(ElementType.BYTE);
  private static final Typed NO_BYTES = new Typed(null, 0, BYTES, "");

  static void send(Communicator comm, SendMode mode, Items items, int dest, int tag) {
    Data message = outgoing(items, dest);
    calls(comm).send(comm, mode, message, sizeOf(message), BYTES, Numbers.peer(dest, "dest"), tag);
  }

  static Transfer startSend(Communicator comm, SendMode mode, Items items, int dest, int tag) {
    Data message = outgoing(items, dest);
    int peer = Numbers.peer(dest, "dest");
    // MPJ Express's programs change their array at once, and often never wait.
    if (message instanceof Frame && mode != SendMode.BUFFERED) {
      if (mode == SendMode.STANDARD
          && message.size() > MAX_BURST_BYTES
          && calls(comm).trySend(comm, message, peer, tag)) {
        return new Transfer(new MpiRequest(comm, MpiRequest.Kind.SEND, null), null);
      }
      message = Scratch.copyOf(message);
    }
    return new Transfer(
        calls(comm).startSend(comm, mode, message, sizeOf(message), BYTES, peer, tag), null);
  }

  static Status receive(Communicator comm, Items items, int source, int tag) {
    Inbox inbox = incoming(items, source);
    int peer = Numbers.source(source);
    try {
      return open(
          inbox,
          Statuses.of(
              comm.peers(),
              calls(comm)
                  .receive(comm, inbox, sizeOf(inbox), BYTES, peer, Numbers.receiveTag(tag))));
    } catch (CaneleException failure) {
      throw explain(inbox, failure);
    }
  }

  static Transfer startReceive(Communicator comm, Items items, int source, int tag) {
    Inbox inbox = incoming(items, source);
    if (inbox instanceof Frame frame) {
      inbox = new StagedInbox(frame, items.base());
    }
    int peer = Numbers.source(source);
    MpiRequest request =
        calls(comm).startReceive(comm, inbox, sizeOf(inbox), BYTES, peer, Numbers.receiveTag(tag));
    if (inbox != null) {
      checkIfForgotten(request, inbox);
    }
    return new Transfer(request, inbox);
  }

  private static void checkIfForgotten(MpiRequest request, Inbox inbox) {
    ClassLoader classes = Thread.currentThread().getContextClassLoader();
    request.checkIfForgotten(envelope -> runWith(classes, () -> inbox.check(envelope)));
  }

  @SuppressWarnings("ReferenceEquality")
  static Status exchange(
      Communicator comm, Items sent, int dest, int sendTag, Items received, int source, int tag) {
    Data message = outgoing(sent, dest);
    Inbox inbox = incoming(received, source);
    try (Arena arena = Arena.ofConfined()) {
      if (message instanceof Frame && inbox != null && sent.buf() == received.buf()) {
        message = Scratch.copyOf(message, arena);
      }
      return open(
          inbox,
          Statuses.of(
              comm.peers(),
              calls(comm)
                  .exchange(
                      comm,
                      message,
                      sizeOf(message),
                      BYTES,
                      Numbers.peer(dest, "dest"),
                      sendTag,
                      inbox,
                      sizeOf(inbox),
                      BYTES,
                      Numbers.source(source),
                      Numbers.receiveTag(tag))));
    } catch (CaneleException failure) {
      throw explain(inbox, failure);
    }
  }

  static @Nullable Status probe(Communicator comm, int source, int tag, boolean wait) {
    TagSpace.Glimpse seen =
        calls(comm).peek(comm, Numbers.source(source), Numbers.receiveTag(tag), wait);
    if (seen == null) {
      return null;
    }
    return new Status(seen.status(), seen.header().hasRemaining() ? seen.header().getLong(0) : 0);
  }

  /** Checks the arguments of a persistent send, whose objects may not be there yet. */
  static void checkSend(Communicator comm, Items items, int dest, int tag) {
    if (dest == Numbers.PROC_NULL) {
      items.elements();
    } else {
      items.checkedBuf();
    }
    calls(comm).checkSend(comm, NO_BYTES, Numbers.peer(dest, "dest"), tag);
  }

  static void checkReceive(Communicator comm, Items items, int source, int tag) {
    incoming(items, source);
    calls(comm).checkReceive(comm, NO_BYTES, Numbers.source(source), Numbers.receiveTag(tag));
  }

  /** Waits for the end, and hands what has come to the program. */
  Status finish() {
    // The program has let go of its array, so what has yet to come needs no copy.
    if (inbox instanceof StagedInbox staged) {
      staged.release();
    }
    try {
      return open(inbox, request.await());
    } catch (CaneleException failure) {
      throw explain(inbox, failure);
    }
  }

  void free() {
    if (inbox instanceof StagedInbox staged) {
      staged.release();
    }
    if (inbox == null) {
      request.free();
    } else {
      ClassLoader classes = Thread.currentThread().getContextClassLoader();
      request.free(() -> runWith(classes, this::finish));
    }
  }

  /**
   * Objects get their classes as if the thread that freed or forgot the receive had waited for it.
   */
  private static void runWith(@Nullable ClassLoader classes, Runnable work) {
    Thread thread = Thread.currentThread();
    ClassLoader own = thread.getContextClassLoader();
    thread.setContextClassLoader(classes);
    try {
      work.run();
    } finally {
      thread.setContextClassLoader(own);
    }
  }

  private static Status open(@Nullable Inbox inbox, org.canele.Status envelope) {
    return inbox == null || Statuses.isCancelled(envelope)
        ? new Status(envelope, 0)
        : inbox.open(envelope);
  }

  /** The engine's own account would be in bytes, header included. */
  private static RuntimeException explain(@Nullable Inbox inbox, CaneleException failure) {
    return inbox != null && failure.reason() == CaneleException.Reason.TRUNCATED
        ? inbox.overflow()
        : failure;
  }

  /** At the edge of a grid, programs pass PROC_NULL with an offset that is outside the array. */
  private static @Nullable Data outgoing(Items items, int dest) {
    if (dest == Numbers.PROC_NULL) {
      items.elements();
      return null;
    }
    if (items.is(Base.OBJECT)) {
      return ObjectItems.serialize(items).bytes();
    }
    return items.is(Base.PACKED) ? Data.of(sealed(items)) : new Frame(items);
  }

  /** Commits a buffer that is being sent, as MPJ Express does, and returns a copy of all of it. */
  static byte[] sealed(Items items) {
    Sections sections = Sections.of((Buffer) items.checkedBuf());
    if (sections.isWritable()) {
      sections.commit();
    }
    return sections.copy();
  }

  private static @Nullable Inbox incoming(Items items, int source) {
    if (source == Numbers.PROC_NULL) {
      items.elements();
      return null;
    }
    return Inbox.of(items);
  }

  private static long sizeOf(@Nullable Data data) {
    return data == null ? 0 : data.size();
  }

  private static PointToPoint calls(Communicator comm) {
    return comm.session().provider().pointToPoint();
  }
}
