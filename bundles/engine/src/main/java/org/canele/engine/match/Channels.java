package org.canele.engine.match;

import java.util.List;
import org.canele.CaneleException.Reason;
import org.canele.core.engine.EngineStatus.Waiting;
import org.canele.engine.queue.KeyedQueues;
import org.canele.engine.request.Failure;
import org.canele.engine.request.ReceiveRequest;
import org.jspecify.annotations.Nullable;

/** All matchers of an engine. A channel's id is a hash of its name, so opening takes no message. */
public final class Channels {
  private static final int FIRST_SWEEP = 1024;
  private static final long FNV_OFFSET = 0xCBF29CE484222325L;
  private static final long FNV_PRIME = 0x100000001B3L;

  private final KeyedQueues<Matcher> matchers = new KeyedQueues<>();
  private @Nullable Matcher lastUsed;
  private int untilSweep = FIRST_SWEEP;

  /** Returns the matcher for an incoming message, whether or not the channel is open. */
  public Matcher get(long id) {
    Matcher matcher = lastUsed;
    if (matcher != null && matcher.id() == id) {
      return matcher;
    }
    matcher = matchers.first(0, id);
    if (matcher == null) {
      if (--untilSweep == 0) {
        sweep();
      }
      matcher = new Matcher(id);
      matchers.add(0, id, matcher);
    }
    lastUsed = matcher;
    return matcher;
  }

  public static long id(String name) {
    long id = FNV_OFFSET;
    for (int i = 0; i < name.length(); i++) {
      id = (id ^ name.charAt(i)) * FNV_PRIME;
    }
    return id;
  }

  /** A message that is withdrawn leaves the matcher of a channel that may never open. */
  private void sweep() {
    List<Matcher> all = matchers.snapshot();
    all.stream().filter(Matcher::isUnused).forEach(matchers::remove);
    untilSweep = FIRST_SWEEP + matchers.snapshot().size();
  }

  public Matcher open(String name, long mask) {
    Matcher matcher = get(id(name));
    if (matcher.isOpen()) {
      throw new IllegalStateException("the channel '" + name + "' is already open on this rank");
    }
    matcher.open(name, mask);
    return matcher;
  }

  public void close(Matcher matcher) {
    Failure closed =
        new Failure(Reason.CANCELLED, "it was cancelled by the closing of its channel");
    matcher.waitingReceives().forEach(receive -> receive.abandon(closed));
    if (!matcher.close()) {
      matchers.remove(matcher);
      lastUsed = null;
    }
  }

  /** Tells the messages on a channel that its owner has stopped, unless another has it open. */
  public void ownerStopped(long id) {
    Matcher matcher = matchers.first(0, id);
    if (matcher != null && !matcher.isOpen()) {
      matcher.waitingMessages().forEach(Arrival::ownerStopped);
    }
  }

  /** Returns the receives and probes that have not matched, on all channels. */
  public List<ReceiveRequest> waitingReceives() {
    return matchers.snapshot().stream().flatMap(each -> each.waitingReceives().stream()).toList();
  }

  /** Returns the messages that have not matched, on all channels. */
  public List<Arrival> waitingMessages() {
    return matchers.snapshot().stream().flatMap(each -> each.waitingMessages().stream()).toList();
  }

  public List<Matcher> all() {
    return matchers.snapshot();
  }

  public String name(long id) {
    Matcher matcher = matchers.first(0, id);
    return matcher == null ? unnamed(id) : matcher.name();
  }

  static String unnamed(long id) {
    return Waiting.NOT_OPEN + Long.toHexString(id) + ")";
  }
}
