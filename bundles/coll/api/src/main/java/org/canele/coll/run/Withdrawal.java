package org.canele.coll.run;

import java.util.List;
import org.canele.CaneleException;
import org.canele.Request;
import org.canele.coll.spi.Step;
import org.canele.coll.spi.Step.Transfer;

/**
 * Stands in for a member whose call has failed, so that no other waits for it. Each message that it
 * owes becomes a notice, which fails its receiver in turn; each that it is owed is thrown away.
 */
record Withdrawal(Context context, long notice) {
  private static final byte[] NOTHING = {};

  void from(List<Step> steps) {
    for (Step step : steps) {
      if (step instanceof Step.Exchange exchange) {
        exchange.sends().forEach(this::withhold);
        exchange.receives().forEach(this::discard);
      }
    }
  }

  void withhold(Transfer send) {
    try {
      // Testing has it leave now, and not with the next message.
      context
          .space
          .startSend(context.jobRank(send.member()), notice, NOTHING, 0, 0, 0, false)
          .test();
    } catch (CaneleException closed) {
      // The engine has stopped, which the peer hears of, or the program that held the group has.
    }
  }

  void discard(Transfer receive) {
    Request sink;
    try {
      sink =
          context.space.startReceive(
              context.jobRank(receive.member()), notice, true, NOTHING, 0, 0, 0);
    } catch (CaneleException closed) {
      return;
    }
    context.retain();
    context.steps.after(List.of(sink), context::release);
  }
}
