package org.canele.mcast.relay;

import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Consumer;
import org.canele.CaneleException;
import org.canele.Data;
import org.canele.Request;
import org.canele.core.engine.Waits;

/**
 * Passes one message to the ranks below this one, and collects their answers: each lists the ranks
 * that were missed. If a rank fails, this one sends to all that were below it. It runs in steps.
 */
final class Fanout {
  private final Station station;
  private final Data payload;
  private final Consumer<List<Integer>> done;
  private final List<Integer> missed = new ArrayList<>();
  private int open;

  Fanout(Station station, MemorySegment payload, Consumer<List<Integer>> done) {
    this.station = station;
    this.payload = Data.of(payload);
    this.done = done;
  }

  void start(List<Envelope> branches) {
    open++;
    branches.forEach(this::pass);
    closeOne();
  }

  private void pass(Envelope branch) {
    int rank = branch.stops().getFirst().rank();
    long tag = station.nextTag();
    Data message = Data.concat(Data.of(branch.write()), payload);
    try {
      Request send = station.space.startSend(rank, tag, message, 0, message.size(), 0, false);
      open++;
      station.steps.after(List.of(send), () -> sent(branch, send, tag));
    } catch (CaneleException closed) {
      branch.stops().forEach(stop -> missed.add(stop.rank()));
    }
  }

  private void sent(Envelope branch, Request send, long tag) {
    int[] answer = new int[branch.stops().size()];
    try {
      Waits.joinUninterruptibly(send);
      Request receive =
          station.space.startReceive(
              branch.stops().getFirst().rank(), tag + 1, false, answer, 0, 4L * answer.length, 0);
      station.steps.after(List.of(receive), () -> answered(branch, receive, answer));
    } catch (CaneleException failed) {
      bypass(branch);
    }
  }

  private void answered(Envelope branch, Request receive, int[] answer) {
    if (Waits.failureOf(receive) != null) {
      bypass(branch);
      return;
    }
    int count = (int) Waits.statusOf(receive).size() / Integer.BYTES;
    if (count > 0 && answer[0] == Relay.REFUSED) {
      bypass(branch);
    } else {
      Arrays.stream(answer, 0, count).forEach(missed::add);
      closeOne();
    }
  }

  /** Some below may have the message already, and know it by its number. */
  private void bypass(Envelope branch) {
    missed.add(branch.stops().getFirst().rank());
    branch.orphans().forEach(this::pass);
    closeOne();
  }

  private void closeOne() {
    if (--open == 0) {
      done.accept(missed);
    }
  }
}
