package org.canele.tests.swap.rank;

import static org.canele.tests.swap.rank.Held.check;

import java.util.Arrays;
import java.util.concurrent.FutureTask;
import java.util.stream.LongStream;
import org.canele.Data;
import org.canele.Request;
import org.canele.coll.Group;
import org.canele.reduce.ElementType;
import org.canele.reduce.Operator;

/**
 * An allreduce of several steps that only rank 0 has started, a view, and a thread of rank 1 that
 * is blocked in another group. So schedules of the old provider meet those of the new.
 */
final class HeldColl implements Held {
  private final Group group = Group.open("held");
  private final Group view = group.using("halving");
  private final Group other = Group.open("held too");
  private final long[] sums = LongStream.range(0, 100_000).toArray();
  private final FutureTask<Long> blocked =
      new FutureTask<>(() -> other.allReduce(other.rank() + 1L, Operator.SUM));
  private Request pending;

  @Override
  public void begin(int rank) throws InterruptedException {
    group.barrier();
    if (rank == 0) {
      pending = startSum();
    } else {
      Thread.ofPlatform().start(blocked);
    }
  }

  @Override
  public void finish(int rank) throws Exception {
    if (rank == 0) {
      blocked.run();
    } else {
      pending = startSum();
    }
    pending.join();
    long[] doubled = LongStream.range(0, sums.length).map(value -> 2 * value).toArray();
    check(Arrays.equals(sums, doubled), "the pending allreduce has its sums");
    check(blocked.get() == 3, "the blocked allreduce has its sum");
    group.barrier();
    group.close();
    other.close();
  }

  private Request startSum() {
    Data data = Data.of(sums);
    return view.startAllReduce(data, data, Operator.SUM.on(ElementType.LONG));
  }
}
