package org.canele.rpc.handle;

import org.canele.CaneleException;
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
record Clerk(Switchboard board, ProviderSlot<RpcProvider> provider, Handler handler) {
  private static final Data EMPTY = Data.of(new byte[0]);

  void attend(Claim claim) {
    try {
      Incoming incoming = provider.get().accept(claim);
      if (incoming != null) {
        answer(incoming);
      }
    } catch (CaneleException failure) {
      if (failure.reason() != Reason.CLOSED) {
        log("a call from rank " + claim.status().source() + " was lost", failure);
      }
    }
  }

  private void answer(Incoming incoming) {
    CallHandle call = new CallHandle(provider, incoming);
    Data reply = null;
    Throwable failure = null;
    try {
      reply = handler.handle(call);
    } catch (Exception | Error thrown) {
      failure = thrown;
    }
    call.end();
    if (incoming.id() == 0) {
      if (failure != null) {
        log("the handler of tag " + incoming.claim().status().tag() + " threw", failure);
      }
      return;
    }
    String why =
        failure != null
            ? "its handler threw " + failure
            : send(incoming, reply != null ? reply : EMPTY);
    if (why != null) {
      // If this fails too, the caller has gone.
      Waits.failureOf(provider.get().refuse(board, incoming, why));
    }
  }

  /** Returns why the reply could not be sent, or null. */
  private @Nullable String send(Incoming incoming, Data reply) {
    try {
      Waits.joinUninterruptibly(provider.get().reply(board, incoming, CallHandle.borrowed(reply)));
      return null;
    } catch (RuntimeException failure) {
      return "its reply could not be sent: " + failure.getMessage();
    }
  }

  private void log(String what, Throwable cause) {
    System.getLogger("org.canele.rpc")
        .log(System.Logger.Level.WARNING, "rank " + board.engine.rank() + ": " + what, cause);
  }
}
