package org.canele.engine.gate;

import static java.util.Objects.requireNonNull;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.canele.core.engine.TagSpace;
import org.canele.engine.packet.Announcement;
import org.canele.engine.packet.Control;
import org.canele.engine.packet.PacketWriter;
import org.canele.engine.packet.Wire;
import org.canele.engine.queue.KeyedQueues;
import org.canele.engine.queue.Node;
import org.canele.engine.queue.NodeList;
import org.canele.engine.request.SendRequest;
import org.jspecify.annotations.Nullable;

/**
 * The sends of one gate whose announcements the peer has no room to keep. They wait here, where the
 * peer's {@link RemoteSearch} finds them, until they match or can be announced again. Once a
 * channel has one, its later sends are withheld too, which keeps their order.
 */
final class WithheldSends {
  /** An answer's packet has room for a few hundred repeated announcements. */
  static final int ANSWER_BYTES = 16 * 1024;

  private static final int MAX_RECORD_BYTES = Wire.OFFER_BYTES + TagSpace.MOST_HEADER_BYTES;

  private final PeerGate gate;
  private final Map<Long, ChannelSends> channels = new HashMap<>();
  int count;
  private @Nullable Control search;

  WithheldSends(PeerGate gate) {
    this.gate = gate;
  }

  boolean hasOn(long channel) {
    return count > 0 && channels.containsKey(channel);
  }

  void add(LargeSend send) {
    channels.computeIfAbsent(send.request().channel(), _ -> new ChannelSends()).add(send);
    send.withheld = true;
    count++;
  }

  /** Does nothing if the send is not here. */
  void remove(LargeSend send) {
    if (send.withheld) {
      send.withheld = false;
      count--;
      long channel = send.request().channel();
      ChannelSends sends = requireNonNull(channels.get(channel));
      sends.remove(send);
      if (sends.inOrder.isEmpty()) {
        channels.remove(channel);
      }
    }
  }

  List<LargeSend> all() {
    return channels.values().stream()
        .flatMap(sends -> sends.inOrder.snapshot().stream())
        .map(WithheldSends::rendezvousOf)
        .toList();
  }

  void searched(Control request) {
    search = request;
    gate.schedule();
  }

  boolean owesAnswer() {
    return search != null && gate.ending == null;
  }

  /**
   * Announces again as many of the channel's oldest sends as the peer has room for, and then
   * answers the search. The answer is worked out only as it is packed: from a queue, it could be
   * passed by the trial of a send that it had not seen.
   */
  void packAnswer(PacketWriter packet) {
    Control request = requireNonNull(search);
    search = null;
    while (packet.room >= 2 * MAX_RECORD_BYTES && gate.largeSends.hasRoomAtPeer()) {
      LargeSend oldest = find(request.searchedChannel(), 0, 0);
      // The peer may have taken a send whose trial it read after it made the search.
      if (oldest == null || oldest.id > request.id()) {
        break;
      }
      remove(oldest);
      oldest.announceAgain(packet, Announcement.REPEAT);
    }
    LargeSend found;
    do {
      found = find(request.searchedChannel(), request.searchedTag(), request.searchedMask());
    } while (found != null && !found.announceAgain(packet, Announcement.FOUND));
    if (found == null) {
      packet.addControl(Control.notFound(count));
    }
  }

  private @Nullable LargeSend find(long channel, long tag, long mask) {
    ChannelSends sends = channels.get(channel);
    return sends == null ? null : sends.find(tag, mask);
  }

  private static LargeSend rendezvousOf(SendRequest request) {
    return (LargeSend) requireNonNull(request.keeper());
  }

  /** A send's place in an {@link Index}. */
  static final class Entry extends Node {
    private final LargeSend send;

    private Entry(LargeSend send) {
      this.send = send;
    }
  }

  /** The sends by the bits of their tags that are in a mask. */
  private record Index(long mask, KeyedQueues<Entry> queues) {
    void add(LargeSend send) {
      Entry entry = new Entry(send);
      queues.add(0, send.request().tag() & mask, entry);
      if (mask == Control.EXACT_TAG) {
        send.byTag = entry;
      } else {
        send.byMask = entry;
      }
    }
  }

  /** The sends of one channel. An index is made when a search first looks past the oldest. */
  private static final class ChannelSends {
    private final NodeList<SendRequest> inOrder = new NodeList<>();
    private @Nullable Index byTag;
    private @Nullable Index byMask;

    void add(LargeSend send) {
      inOrder.add(send.request());
      if (byTag != null) {
        byTag.add(send);
      }
      if (byMask != null) {
        byMask.add(send);
      }
    }

    void remove(LargeSend send) {
      inOrder.remove(send.request());
      if (byTag != null) {
        byTag.queues().remove(requireNonNull(send.byTag));
      }
      if (byMask != null) {
        byMask.queues().remove(requireNonNull(send.byMask));
      }
    }

    @Nullable LargeSend find(long tag, long mask) {
      SendRequest oldest = requireNonNull(inOrder.first());
      if (((oldest.tag() ^ tag) & mask) == 0) {
        return rendezvousOf(oldest);
      }
      Entry entry = index(mask).queues().first(0, tag & mask);
      return entry == null ? null : entry.send;
    }

    private Index index(long mask) {
      Index index = mask == Control.EXACT_TAG ? byTag : byMask;
      if (index != null && index.mask() == mask) {
        return index;
      }
      Index made = new Index(mask, new KeyedQueues<>());
      inOrder.snapshot().forEach(request -> made.add(rendezvousOf(request)));
      if (mask == Control.EXACT_TAG) {
        byTag = made;
      } else {
        byMask = made;
      }
      return made;
    }
  }
}
