package org.canele.engine.gate;

import java.lang.foreign.MemorySegment;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.canele.CaneleException.Reason;
import org.canele.core.driver.PacketWrapper;
import org.canele.core.engine.TagSpace;
import org.canele.engine.match.Arrival;
import org.canele.engine.match.Matcher;
import org.canele.engine.packet.Wire;
import org.canele.engine.request.Failure;
import org.canele.engine.request.ReceiveRequest;
import org.canele.engine.request.SendRequest;
import org.jspecify.annotations.Nullable;

/** Sends from a rank to itself, with credit like any other and with no driver. */
final class SelfGate extends Route {
  private final GateContext context;
  private final int rank;
  private final Set<SendRequest> waitingSends = new LinkedHashSet<>();
  private final int creditBytes;
  private int eagerBytes;

  SelfGate(GateContext context) {
    this.context = context;
    this.creditBytes = context.takeCredit();
    this.rank = context.rails.rank();
  }

  @Override
  public void submit(SendRequest send, boolean burst) {

    boolean eager =
        !send.isSynchronous()
            && send.size() <= Wire.MOST_PAYLOAD_BYTES
            && eagerBytes + send.size() + Credit.OVERHEAD <= creditBytes;
    byte[] bytes =
        new byte
            [(int)
                Math.min(
                    send.size(), eager ? Wire.MOST_PAYLOAD_BYTES : TagSpace.MOST_HEADER_BYTES)];
    Failure failure = send.copyOut(0, MemorySegment.ofArray(bytes), 0, bytes.length);

    if (failure != null) {
      send.end(failure);
      return;
    }
    Matcher matcher = context.channels.get(send.channel());
    Arrival arrival;
    if (eager) {
      eagerBytes += bytes.length + Credit.OVERHEAD;
      arrival = new EagerArrival(context, this, rank, send.tag(), bytes);
      send.end(null);
    } else {
      arrival = new WaitingSend(send, bytes);
    }
    matcher.deliverOrKeep(arrival, matcher.take(rank, send.tag()));
  }

  List<SendRequest> waitingSends() {
    return List.copyOf(waitingSends);
  }

  /** Ends a send that waits here unmatched. */
  static void fail(SendRequest send, Failure why) {
    if (send.keeper() instanceof WaitingSend waiting) {
      waiting.withdraw();
      waiting.end(why);
    }
  }

  @Override
  void refund(int size) {
    eagerBytes -= size + Credit.OVERHEAD;
  }

  /** A send whose bytes stay where they are until it has a receive. */
  private final class WaitingSend extends Arrival implements SendRequest.Keeper {
    private final SendRequest send;

    WaitingSend(SendRequest send, byte[] header) {
      super(rank, send.tag(), send.size(), header, context.clock.stamp());
      this.send = send;
      send.keptBy(this);
      waitingSends.add(send);
    }

    @Override
    protected void claimed() {
      send.matched();
    }

    @Override
    protected void transfer(ReceiveRequest receive) {
      // Through a buffer, so that it is known whose memory failed.
      long wanted = receive.wanted();
      MemorySegment stage =
          MemorySegment.ofArray(new byte[(int) Math.min(wanted, PacketWrapper.MOST_PACKET_BYTES)]);
      Failure ofSend = null;
      Failure ofReceive = null;
      for (long at = 0; at < wanted && ofReceive == null; at += stage.byteSize()) {
        long bytes = Math.min(stage.byteSize(), wanted - at);
        ofSend = send.copyOut(at, stage, 0, bytes);
        ofReceive = ofSend != null ? LargeReceive.ABORTED : receive.copyIn(at, stage, 0, bytes);
      }
      end(ofSend);
      receive.finish(ofReceive);
    }

    @Override
    public void retract(SendRequest cancelled) {
      withdraw();
      end(Failure.CANCELLED);
    }

    @Override
    public void refuse() {
      withdraw();
      end(new Failure(Reason.CLOSED, "this rank shut down without receiving it"));
    }

    private void end(@Nullable Failure failure) {
      waitingSends.remove(send);
      send.end(failure);
    }
  }
}
