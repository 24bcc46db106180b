package org.canele.launcher.observe;

import static java.util.stream.Collectors.joining;

import java.util.List;
import org.canele.coll.spi.Collective;
import org.canele.core.engine.EngineStatus.Kind;
import org.canele.core.engine.EngineStatus.Waiting;
import org.canele.core.engine.TagSpace;

/** What one rank waits for, in the terms of its program. */
final class StallLine {
  private static final int MOST_OPERATIONS = 3;

  private StallLine() {}

  static String of(List<Waiting> all) {
    String waits = describe(all, false);
    String unreceived = describe(all, true);
    return (waits.isEmpty() ? "waits for no send or receive of its own" : "waits for " + waits)
        + (unreceived.isEmpty() ? "" : "; it has not received " + unreceived);
  }

  private static String describe(List<Waiting> all, boolean unexpected) {
    return all.stream()
        .filter(waiting -> (waiting.kind() == Kind.UNEXPECTED) == unexpected)
        .limit(MOST_OPERATIONS)
        .map(StallLine::describe)
        .collect(joining(", and "));
  }

  private static String describe(Waiting waiting) {
    String peer = waiting.peer() == TagSpace.ANY_SOURCE ? "any rank" : "rank " + waiting.peer();
    String what =
        switch (waiting.kind()) {
          case SEND -> peer + " to receive";
          case RECEIVE -> peer + " to send";
          case UNEXPECTED -> "a message from " + peer;
        };
    return what + " " + place(waiting);
  }

  /** A collective's tag is none of the program's, and an unopened channel may be a collective's. */
  private static String place(Waiting waiting) {
    String channel = waiting.channel();
    if (channel.startsWith(Waiting.NOT_OPEN)) {
      return "on a channel or group that it has not used";
    }
    if (channel.startsWith(Collective.CHANNEL_PREFIX)) {
      return "in a collective of "
          + Trace.quote(channel.substring(Collective.CHANNEL_PREFIX.length()));
    }
    return "on "
        + Trace.quote(channel)
        + (waiting.wildcardTag() ? "" : " with tag " + waiting.tag());
  }
}
