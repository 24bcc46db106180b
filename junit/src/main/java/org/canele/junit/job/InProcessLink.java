package org.canele.junit.job;

import java.util.ArrayDeque;
import java.util.HashSet;
import java.util.Map;
import java.util.Queue;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.IntFunction;
import org.canele.core.control.ControlLink;
import org.canele.core.job.Job;
import org.jspecify.annotations.Nullable;

/**
 * One rank's control link. It calls its listener on a thread of its own, in order: on the caller's
 * thread, two engines could each wait for the other's lock.
 */
final class InProcessLink implements ControlLink {
  private final Job job;
  private final IntFunction<InProcessLink> peers;
  private final Queue<Consumer<Listener>> news = new ArrayDeque<>();
  private final Set<Integer> ended = new HashSet<>();
  private @Nullable Listener listener;
  private boolean delivering;

  InProcessLink(Job job, IntFunction<InProcessLink> peers) {
    this.job = job;
    this.peers = peers;
  }

  @Override
  public Job job() {
    return job;
  }

  @Override
  public void advertise(int peer, Map<String, String> addresses) {
    peers.apply(peer).advertised(job.rank(), Map.copyOf(addresses));
  }

  /** A rank that has ended is still running here, and its advert would pass for a restart. */
  private synchronized void advertised(int rank, Map<String, String> addresses) {
    if (!ended.contains(rank)) {
      tell(theirs -> theirs.advertised(rank, addresses));
    }
  }

  synchronized void ended(int rank, String cause) {
    ended.add(rank);
    tell(theirs -> theirs.ended(rank, cause));
  }

  @Override
  public synchronized void listen(Listener only) {
    listener = only;
    startDelivery();
  }

  private void tell(Consumer<Listener> item) {
    news.add(item);
    startDelivery();
  }

  private void startDelivery() {
    Listener target = listener;
    if (target != null && !delivering) {
      delivering = true;
      Thread.ofPlatform().daemon().name("control-" + job.rank()).start(() -> deliver(target));
    }
  }

  private void deliver(Listener target) {
    for (Consumer<Listener> item = next(); item != null; item = next()) {
      try {
        item.accept(target);
      } catch (Error error) {
        target.failed(error);
      }
    }
  }

  private synchronized @Nullable Consumer<Listener> next() {
    delivering = !news.isEmpty();
    return news.poll();
  }
}
