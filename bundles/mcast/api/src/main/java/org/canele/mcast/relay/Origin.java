package org.canele.mcast.relay;

import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ThreadLocalRandom;
import org.canele.CaneleException;
import org.canele.Request;
import org.canele.Status;
import org.canele.core.engine.Operation;
import org.canele.mcast.relay.Envelope.Stop;
import org.canele.mcast.spi.Branch;

/** The multicasts that start at this rank. Its state belongs to the engine's steps. */
final class Origin {
  private static final int MOST_RANKS_NAMED = 20;

  private final Station station;
  private final long id = ThreadLocalRandom.current().nextLong();

  /** For each rank with multicasts on their way to it, the latest's number. */
  private final Map<Integer, Long> latest = new HashMap<>();

  private long count;

  Origin(Station station) {
    this.station = station;
  }

  Request send(String channel, long tag, MemorySegment payload, List<Branch> tree) {
    Operation operation = station.steps.newOperation("the multicast with tag " + tag);
    station.steps.finishBeforeShutdown(operation);
    station.steps.run(
        () -> {
          count++;
          List<Stop> stops = new ArrayList<>();
          int root = station.engine.rank();
          stops.add(new Stop(root, 0, 0));
          tree.forEach(branch -> flatten(branch, stops));
          Envelope envelope = new Envelope(root, id, count, tag, channel, stops);
          new Fanout(station, payload, missed -> end(operation, envelope, payload, missed))
              .start(envelope.branches());
        });
    return operation;
  }

  private void flatten(Branch branch, List<Stop> stops) {
    int at = stops.size();
    Long before = latest.put(branch.rank(), count);
    stops.add(new Stop(branch.rank(), 0, 0));
    branch.below().forEach(next -> flatten(next, stops));
    stops.set(at, new Stop(branch.rank(), stops.size() - at - 1, before == null ? 0 : before));
  }

  private void end(
      Operation operation, Envelope envelope, MemorySegment payload, List<Integer> missed) {
    envelope.stops().forEach(stop -> latest.remove(stop.rank(), envelope.number()));
    if (missed.isEmpty()) {
      operation.succeed(new Status(envelope.root(), envelope.tag(), payload.byteSize()));
      return;
    }
    operation.fail(
        new CaneleException(
            CaneleException.Reason.PEER_GONE,
            "it did not reach the ranks %s%s, which have gone or have no room for it"
                .formatted(
                    missed.stream().sorted().limit(MOST_RANKS_NAMED).toList(),
                    missed.size() > MOST_RANKS_NAMED ? " and others" : "")));
  }
}
