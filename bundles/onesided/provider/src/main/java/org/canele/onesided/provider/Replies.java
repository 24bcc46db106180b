package org.canele.onesided.provider;

import java.util.List;
import org.canele.Request;
import org.canele.core.memory.Memory;
import org.canele.onesided.spi.Event;
import org.canele.onesided.spi.Inbound;
import org.canele.onesided.spi.Station;

/** A target's answers to one origin. */
record Replies(Station station, Inbound origin) {
  /** The answers that may wait to leave before the origin's next command waits for them. */
  private static final int MOST_WAITING = 64;

  /** Has one answer cover the command in hand and those that came with it. */
  void done() {
    origin.succeeded = origin.sequence;
    if (!origin.owesAnswer) {
      origin.owesAnswer = true;
      station.after(List.of(), new Event.Drained(origin));
    }
  }

  void settle() {
    if (origin.owesAnswer) {
      send(Tags.DONE, origin.succeeded, Command.NOTHING);
    }
  }

  /** Answers the command in hand with its data. */
  Request data(Object memory) {
    return send(Tags.DONE, origin.sequence, memory);
  }

  void refuse(Refusal why) {
    send(Tags.REFUSED, origin.sequence, why.toBytes());
  }

  private Request send(int kind, long sequence, Object memory) {
    origin.owesAnswer = false;
    Request send =
        station.space.startSend(
            origin.peer, Tags.of(kind, sequence), memory, 0, Memory.size(memory), 0, false);
    origin.answers.add(send);
    return send;
  }

  /** Bounds what an origin that takes no answers can make this rank hold. */
  void pauseIfMany() {
    if (origin.answers.size() >= MOST_WAITING) {
      origin.stage = Inbound.Stage.ANSWERING;
      station.after(List.copyOf(origin.answers), new Event.Resumed(origin));
      origin.answers.clear();
    }
  }
}
