package org.canele.engine.packet;

/** What the reader of an announcement may do with it. */
public enum Announcement {
  /** The reader has promised room for it, and keeps it until a receive matches. */
  KEEP(0),
  /** The reader has no room. It takes the message if a receive is waiting, and else forgets it. */
  TRIAL(1),
  /** As {@link #KEEP}, for a message that had been a trial. */
  REPEAT(2),
  /** As {@link #TRIAL}, for the message that a {@link Control.Kind#SEARCH} has found. */
  FOUND(3);

  private static final Announcement[] ALL = values();

  final int code;

  Announcement(int code) {
    this.code = code;
  }

  public static Announcement of(int code) {
    for (Announcement each : ALL) {
      if (each.code == code) {
        return each;
      }
    }
    throw new MalformedPacketException("an announcement of unknown kind " + code);
  }
}
