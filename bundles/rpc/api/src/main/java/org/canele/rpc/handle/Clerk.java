package org.canele.rpc.handle;

import org.canele.CaneleException.Reason;
import org.canele.Data;
import org.canele.core.engine.ProviderSlot;
import org.canele.core.engine.TagSpace.Claim;
import org.canele.core.engine.Waits;
import org.canele.rpc.Handler;
import org.canele.rpc.spi.Incoming;
import org.canele.rpc.spi.RpcProvider;
import org.canele.rpc.spi.Switchboard;
import org.jspecify.annotations.Nullable;

/** Takes a call to its handler, and the outcome back. Nothing that fails here ends the service. */
record Clerk(
    Switchboard board, ProviderSlot<RpcProvider> provider, StaleCalls stale, Handler handler) {
  private static final Data EMPTY = Data.of(new byte[0]);

  void attend(Claim claim) {
    Incoming incoming = stale.admit(claim);
    if (incoming == null) {
      return;
    }
    if (incoming.isOneWay()) {
      runOneWay(incoming);
    } else {
      answer(incoming);
    }
  }

  private void runOneWay(Incoming incoming) {
    board.oneWayCalls.begin();
    try {
      run(incoming);
    } catch (Exception | Error thrown) {
      String what =
          "the handler of tag %s threw on a one-way call from rank %s"
              .formatted(incoming.claim().status().tag(), incoming.source());
      board.report(Reason.REFUSED, what + ": " + describe(thrown), thrown);
      System.getLogger("org.canele.rpc")
          .log(System.Logger.Level.WARNING, "rank " + board.engine.rank() + ": " + what, thrown);
    } finally {
      board.oneWayCalls.end(incoming);
    }
  }

  private void answer(Incoming incoming) {
    board.inHand.add(incoming);
    String failure = "its handler threw ";
    try {
      Data reply = run(incoming);
      failure = "its reply could not be sent: ";
      Data memory = CallHandle.borrowed(reply != null ? reply : EMPTY);
      Waits.joinUninterruptibly(provider.get().reply(board, incoming, memory));
    } catch (Exception | Error thrown) {
      board.refuse(incoming, failure + describe(thrown));
    } finally {
      board.inHand.remove(incoming);
    }
  }

  private @Nullable Data run(Incoming incoming) throws Exception {
    CallHandle call = new CallHandle(board, provider, incoming);
    try {
      return handler.handle(call);
    } finally {
      call.end();
    }
  }

  /** An exception's text comes from the program's code too. */
  private static String describe(Throwable thrown) {
    try {
      return thrown.toString();
    } catch (RuntimeException | Error unprintable) {
      return thrown.getClass().getName();
    }
  }
}
