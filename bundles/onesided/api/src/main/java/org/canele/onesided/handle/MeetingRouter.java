package org.canele.onesided.handle;

import java.nio.ByteBuffer;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.canele.Request;
import org.canele.onesided.handle.MeetingNote.Kind;
import org.canele.onesided.spi.Station;

/**
 * Hands each note to the meetings of its domain. A note for an opening that has gone is answered or
 * dropped at once, so none is left for a later opening. Any thread may call any method.
 */
final class MeetingRouter {
  final Station station;
  final Map<Long, Meetings> byDomain = new ConcurrentHashMap<>();

  /** The ranks whose end has failed a join. They may have restarted since. */
  final Set<Integer> endedRanks = ConcurrentHashMap.newKeySet();

  MeetingRouter(Station station) {
    this.station = station;
    station.serveNotes(MeetingNote.TAG, this::arrived);
  }

  void send(int peer, MeetingNote note) {
    station.sendNote(peer, MeetingNote.TAG, note.toBytes());
  }

  private void arrived(int source, ByteBuffer bytes) {
    MeetingNote note = MeetingNote.read(bytes);
    Meetings meetings = note == null ? null : byDomain.get(note.domain());
    if (note == null || (meetings != null && meetings.take(source, note))) {
      return;
    }
    if (note.kind() == Kind.WAITING) {
      send(source, new MeetingNote(Kind.LEFT, note.domain(), note.id()));
    } else if (note.kind() == Kind.REQUEST || note.kind() == Kind.ACCEPT) {
      endedRanks.removeIf(this::isRunning);
      endedRanks.stream()
          .findAny()
          .ifPresent(
              ended ->
                  send(
                      source, MeetingNote.withNumber(Kind.ABORT, note.domain(), note.id(), ended)));
    }
  }

  /** A receive from a rank that has ended fails at once, and so cannot be cancelled. */
  private boolean isRunning(int rank) {
    Request watch =
        station.space.startReceive(rank, Station.UNUSED_TAG, false, new byte[0], 0, 0, 0);
    return watch.cancel();
  }
}
