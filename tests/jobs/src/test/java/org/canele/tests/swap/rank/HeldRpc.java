package org.canele.tests.swap.rank;

import static org.canele.tests.swap.rank.Held.check;

import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.FutureTask;
import java.util.stream.IntStream;
import org.canele.Data;
import org.canele.Request;
import org.canele.core.engine.Waits;
import org.canele.rpc.Procedure;
import org.canele.rpc.RpcChannel;

/** A handler with its body yet to come, a caller blocked on an unserved tag, and a view. */
final class HeldRpc implements Held {
  private static final long SLOW = 1;
  private static final long LATE = 2;
  private static final long GOODBYE = 3;
  private static final long FAILING = 4;

  private final RpcChannel channel = RpcChannel.open("held");
  private final int peer = 1 - channel.rank();
  private final Procedure view = channel.procedure(peer, LATE).withHeader(new byte[] {7});
  private final int[] large = IntStream.range(0, 200_000).toArray();
  private final int[] echoed = new int[large.length];
  private final FutureTask<ByteBuffer> blocked = new FutureTask<>(() -> view.call(new byte[0]));
  private final CountDownLatch proceed = new CountDownLatch(1);
  private Request pending;
  private Request undispatched;

  @Override
  public void begin(int rank) throws InterruptedException {
    CountDownLatch inHand = new CountDownLatch(1);
    channel.serve(
        SLOW,
        call -> {
          inHand.countDown();
          proceed.await();
          return Data.of(call.body());
        });
    pending = channel.procedure(peer, SLOW).startCall(Data.of(large), Data.of(echoed));
    undispatched =
        channel.procedure(peer, FAILING).startCall(Data.of(new byte[0]), Data.of(new byte[0]));
    Thread.ofPlatform().start(blocked);
    inHand.await();
  }

  @Override
  public void finish(int rank) throws Exception {
    proceed.countDown();
    channel.serve(LATE, call -> Data.of(call.header()));
    pending.join();
    check(Arrays.equals(echoed, large), "the call that was in its handler's hands is answered");
    check(blocked.get().get() == 7, "the caller that was blocked has its reply");
    check(view.call(new byte[0]).get() == 7, "the old view makes new calls");
    channel.serve(
        FAILING,
        _ -> {
          throw new IllegalStateException("on purpose");
        });
    String failure = String.valueOf(Waits.failureOf(undispatched));
    check(
        failure.contains(Interface.NEW_WORDS),
        "the new build dispatches the call that waited, but its failure is: " + failure);
    CountDownLatch peerIsDone = new CountDownLatch(1);
    channel.serve(
        GOODBYE,
        _ -> {
          peerIsDone.countDown();
          return null;
        });
    channel.procedure(peer, GOODBYE).call(new byte[0]);
    peerIsDone.await();
    channel.close();
  }
}
