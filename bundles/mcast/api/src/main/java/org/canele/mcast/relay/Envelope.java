package org.canele.mcast.relay;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.List;

/**
 * What goes before a multicast's bytes, little-endian.
 *
 * <pre>
 * length of the envelope (4) | root (4) | origin (8) | number (8) | tag (8)
 * number of stops (4) | for each: rank (4), stops below it (4), number to wait for (8)
 * the channel's name, in UTF-16
 * </pre>
 *
 * @param origin tells one life of the root's station from another
 * @param number counts that origin's multicasts, from 1
 * @param stops the rank that it is for, then the tree below that, depth first
 */
record Envelope(int root, long origin, long number, long tag, String channel, List<Stop> stops) {
  private static final int FIXED_BYTES = 36;
  private static final int STOP_BYTES = 16;

  /**
   * A recipient.
   *
   * @param below how many of the stops that follow are under it
   * @param after the number of an earlier multicast that it must get first, or 0
   */
  record Stop(int rank, int below, long after) {}

  /** Reads the length of the envelope that starts with these bytes. */
  static int length(byte[] start) {
    return ByteBuffer.wrap(start).order(ByteOrder.LITTLE_ENDIAN).getInt();
  }

  /** Reads an envelope, and throws if it is malformed. */
  static Envelope read(ByteBuffer bytes) {
    bytes.order(ByteOrder.LITTLE_ENDIAN).getInt();
    int root = bytes.getInt();
    long origin = bytes.getLong();
    long number = bytes.getLong();
    long tag = bytes.getLong();
    List<Stop> stops = new ArrayList<>();
    for (int left = bytes.getInt(); left > 0; left--) {
      Stop stop = new Stop(bytes.getInt(), bytes.getInt(), bytes.getLong());
      if (stop.below() < 0 || stop.below() >= left) {
        throw new IllegalArgumentException("a multicast's tree is malformed");
      }
      stops.add(stop);
    }
    return new Envelope(root, origin, number, tag, bytes.asCharBuffer().toString(), stops);
  }

  byte[] write() {
    byte[] array = new byte[FIXED_BYTES + STOP_BYTES * stops.size() + 2 * channel.length()];
    ByteBuffer bytes = ByteBuffer.wrap(array).order(ByteOrder.LITTLE_ENDIAN);
    bytes.putInt(array.length).putInt(root).putLong(origin).putLong(number).putLong(tag);
    bytes.putInt(stops.size());
    stops.forEach(stop -> bytes.putInt(stop.rank()).putInt(stop.below()).putLong(stop.after()));
    bytes.asCharBuffer().put(channel);
    return array;
  }

  Envelope to(List<Stop> others) {
    return new Envelope(root, origin, number, tag, channel, others);
  }

  /** Returns the envelopes that the first stop passes on. */
  List<Envelope> branches() {
    List<Envelope> branches = new ArrayList<>();
    for (int at = 1; at < stops.size(); at += 1 + stops.get(at).below()) {
      branches.add(to(stops.subList(at, at + 1 + stops.get(at).below())));
    }
    return branches;
  }

  /** Returns an envelope for each stop but the first, with nobody below it. */
  List<Envelope> orphans() {
    return stops.stream()
        .skip(1)
        .map(stop -> to(List.of(new Stop(stop.rank(), 0, stop.after()))))
        .toList();
  }
}
