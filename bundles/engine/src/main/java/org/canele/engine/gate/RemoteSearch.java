package org.canele.engine.gate;

import static org.canele.engine.packet.Wire.check;

import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.SequencedMap;
import org.canele.engine.match.Matcher;
import org.canele.engine.match.Probe;
import org.canele.engine.match.Service;
import org.canele.engine.packet.Control;
import org.canele.engine.packet.MalformedPacketException;
import org.canele.engine.request.ReceiveRequest;
import org.canele.engine.request.Seeker;
import org.jspecify.annotations.Nullable;

/**
 * Matches the messages that a peer withholds because this rank has no room for them, and keeps
 * nothing for each. See {@link WithheldSends} for the other end.
 *
 * <p>Each such message is shown once, as a trial, to the receives that are waiting. Each later
 * receive asks the peer once, in the order of posting and one at a time. A receive that has yet to
 * be answered takes no trial, since an older message that was forgotten may match it too.
 */
final class RemoteSearch {
  private record Search(Seeker seeker, Matcher matcher) {}

  private final GateContext context;
  private final PeerGate gate;
  private final SequencedMap<Seeker, Search> unanswered = new LinkedHashMap<>();

  /** A service takes one message past the limit, and asks again when that has been received. */
  private final Map<LargeReceive, Search> claimed = new HashMap<>();

  /** Whether the peer may have messages that this rank has forgotten. */
  boolean active;

  private long lastTrial;
  private @Nullable Search asked;
  private long lastTrialWhenAsked;

  RemoteSearch(GateContext context, PeerGate gate) {
    this.context = context;
    this.gate = gate;
  }

  boolean isAsking() {
    return asked != null;
  }

  boolean isUnanswered(Seeker seeker) {
    return unanswered.containsKey(seeker);
  }

  /** Has the peer asked for a message that suits {@code seeker}, after all earlier seekers. */
  void add(Seeker seeker, Matcher matcher) {
    // A blocking call reuses its request, which may still be here from the last call.
    unanswered.remove(seeker);
    unanswered.put(seeker, new Search(seeker, matcher));
    askNext();
  }

  void trial(LargeReceive message) {
    check(message.id > lastTrial, "a trial out of turn");
    lastTrial = message.id;
    if (!active) {
      active = true;
      context.withholding.add(gate);
    }
    Matcher matcher = context.channels.get(message.channel);
    if (!giveToReceive(message, matcher)) {
      for (Seeker seeker : matcher.onlookers(gate.peer, message.tag())) {
        if (!isUnanswered(seeker) && !claimed.containsValue(new Search(seeker, matcher))) {
          add(seeker, matcher);
        }
      }
    }
  }

  void found(LargeReceive message) {
    Search search = takeAsked();
    // A message whose trial crossed the search may have been taken since, so the search is
    // repeated.
    if (search != null && message.id <= lastTrialWhenAsked) {
      check(message.channel == search.matcher().id, "a message that was not searched for");
      unanswered.remove(search.seeker());
      give(message, search);
    }
    askNext();
  }

  /** {@code withheld} is the number of messages that the peer has on all channels. */
  void notFound(long withheld) {
    Search search = takeAsked();
    if (withheld == 0) {
      stop();
    } else if (search != null) {
      unanswered.remove(search.seeker());
      foundNothing(search.seeker());
    }
    askNext();
  }

  /** The peer withholds nothing any more, or has ended. */
  void stop() {
    active = false;
    context.withholding.remove(gate);
    List<Seeker> seekers = List.copyOf(unanswered.keySet());
    unanswered.clear();
    seekers.forEach(this::foundNothing);
  }

  /** A message has been received, or given up. */
  void left(LargeReceive message) {
    Search search = claimed.isEmpty() ? null : claimed.remove(message);
    if (search != null && active) {
      add(search.seeker(), search.matcher());
    }
  }

  /** Returns the search that has been answered, or null if its seeker has left its place. */
  @SuppressWarnings("ReferenceEquality") // An equal search is that of a later call.
  private @Nullable Search takeAsked() {
    Search search = asked;
    asked = null;
    if (search == null) {
      throw new MalformedPacketException("an answer to no search");
    }
    return unanswered.get(search.seeker()) == search && search.seeker().isWaiting() ? search : null;
  }

  private void give(LargeReceive message, Search search) {
    Matcher matcher = search.matcher();
    if (search.seeker() instanceof Probe probe && matcher.show(message, probe)) {
      return;
    }
    if (!(search.seeker() instanceof Service)) {
      giveToReceive(message, matcher);
    } else if (matcher.firstPosted(gate.peer, message.tag()) != null) {
      // Receives come before services, and this one has yet to ask.
      add(search.seeker(), matcher);
    } else {
      claimed.put(message, search);
      take(message, matcher, null);
    }
  }

  private boolean giveToReceive(LargeReceive message, Matcher matcher) {
    ReceiveRequest receive = matcher.firstPosted(gate.peer, message.tag());
    if (receive == null || isUnanswered(receive)) {
      return false;
    }
    take(message, matcher, matcher.take(gate.peer, message.tag()));
    return true;
  }

  private void take(LargeReceive message, Matcher matcher, @Nullable ReceiveRequest receive) {
    gate.largeReceives.addMatched(message);
    gate.send(new Control(Control.Kind.MATCHED, message.id));
    matcher.deliverOrKeep(message, receive);
  }

  private void foundNothing(Seeker seeker) {
    if (seeker instanceof ReceiveRequest receive) {
      gate.farewell.failIfNothingCanCome(receive);
      receive.wakeSleepers();
    }
  }

  private void askNext() {
    while (asked == null && !unanswered.isEmpty()) {
      Search next = unanswered.firstEntry().getValue();
      Seeker seeker = next.seeker();
      if (seeker.isWaiting()) {
        asked = next;
        lastTrialWhenAsked = lastTrial;
        long mask = seeker.isMasked() ? next.matcher().mask() : Control.EXACT_TAG;
        gate.send(Control.search(lastTrial, next.matcher().id, seeker.tag(), mask));
      } else {
        unanswered.pollFirstEntry();
      }
    }
  }
}
