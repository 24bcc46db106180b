package org.canele.launcher.observe;

import java.util.List;
import java.util.Map;

/** The attributes of the MBean {@code org.canele:type=Rank}. */
public interface RankMXBean {
  /** Returns this process's number in its job. */
  int getRank();

  /** Returns the sends that have succeeded. */
  long getMessagesSent();

  /** Returns their bytes. */
  long getBytesSent();

  /** Returns the receives that have succeeded. */
  long getMessagesReceived();

  /** Returns their bytes. */
  long getBytesReceived();

  /** Returns the sends, receives and messages that wait. */
  int getWaiting();

  /** Returns the events off the usual path, by name. */
  Map<String, Long> getCounters();

  /** Returns the lines that {@code --stats} would print now. */
  List<String> getTraffic();
}
