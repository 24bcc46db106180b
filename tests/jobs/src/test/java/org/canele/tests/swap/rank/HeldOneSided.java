package org.canele.tests.swap.rank;

import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static org.canele.tests.swap.rank.Held.check;

import java.util.Arrays;
import java.util.concurrent.FutureTask;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.IntStream;
import org.canele.Data;
import org.canele.Request;
import org.canele.onesided.Completion;
import org.canele.onesided.Domain;
import org.canele.onesided.QueueEntry;
import org.canele.onesided.Region;
import org.canele.onesided.RemoteQueue;
import org.canele.onesided.RemoteRegion;

/** Regions, a view, a queue, blocked threads, and atomics and large puts that never pause. */
final class HeldOneSided implements Held {
  private final Domain domain = Domain.open("held");
  private final int peer = 1 - domain.rank();
  private final int[] large = IntStream.range(0, 200_000).toArray();
  private final int[] landed = new int[large.length];
  private final long[] exposed = new long[1];
  private final Region allocated = domain.allocate(Long.BYTES);
  private final RemoteQueue queue = domain.queue(peer, 1);
  private final FutureTask<QueueEntry> entry = new FutureTask<>(domain.openQueue(1, 1)::take);
  private final FutureTask<Completion> completion = new FutureTask<>(domain.completions()::take);
  private final FutureTask<Long> drawn = new FutureTask<>(this::draw);
  private RemoteRegion direct;
  private RemoteRegion byMessage;
  private RemoteRegion bulk;
  private RemoteRegion view;
  private volatile boolean finishing;

  @Override
  public void begin(int rank) throws InterruptedException {
    direct = domain.exchange(allocated).get(peer);
    byMessage = domain.exchange(domain.expose(Data.of(exposed))).get(peer);
    bulk = domain.exchange(domain.expose(Data.of(landed))).get(peer);
    view = bulk.notifying(new byte[] {7});
    Thread.ofPlatform().start(entry);
    Thread.ofPlatform().start(completion);
    Thread.ofPlatform().start(drawn);
  }

  private long draw() throws InterruptedException {
    long count = 0;
    do {
      check(direct.fetchAndAdd(0, 1) == count, "a direct atomic applies once");
      Request put = bulk.startPut(0, large);
      check(byMessage.fetchAndAdd(0, 1) == count, "an atomic by message applies once");
      put.join();
      count++;
      LockSupport.parkNanos(100_000);
    } while (!finishing);
    return count;
  }

  @Override
  public void finish(int rank) throws Exception {
    finishing = true;
    queue.add(Data.of(new long[] {drawn.get()}));
    long peersCount = entry.get().data().getLong();
    check(exposed[0] == peersCount, "the exposed counter has each of the peer's draws");
    check(allocated.segment().get(JAVA_LONG, 0) == peersCount, "and so has the allocated one");
    check(Arrays.equals(landed, large), "the large put is whole");
    view.get(0, new byte[4]);
    check(completion.get().data().get() == 7, "the old view still asks for completions");
    domain.barrier();
    domain.close();
  }
}
