package org.canele.control.roster;

import java.io.IOException;
import java.net.SocketAddress;
import java.util.Optional;
import org.canele.control.directory.JobKeys;
import org.canele.core.job.Handshakes;
import org.canele.core.job.Settings;

/** What the one who started a rank tells it. Each way of starting jobs has an implementation. */
public interface Roster {
  /** Returns the roster that the settings call for; with no word of a job, a job of one. */
  static Roster of(Settings settings) throws IOException {
    if (settings.text(JobKeys.PEERS).isPresent()) {
      return ListedRoster.of(settings);
    }
    if (settings.text(JobKeys.RANK).isPresent() || settings.text(JobKeys.SIZE).isPresent()) {
      return new LaunchedRoster(settings);
    }
    return ListedRoster.alone();
  }

  /** Returns this rank's place in the job. */
  Place place();

  /** See {@link org.canele.core.job.Job#hostOf}. */
  int hostOf(int rank);

  /** Returns the job's secret. */
  byte[] secret();

  /** Returns where this rank is to listen for its peers. Not called in a job of one. */
  SocketAddress ownAddress();

  /** Returns values for keys that the user has left blank, which follow from this kind of job. */
  default Settings defaults() {
    return _ -> Optional.empty();
  }

  /** Makes it known that this rank is listening, without blocking. */
  void join(Handshakes handshakes, Ends ends);

  /** Returns where {@code peer} listens, waiting until that is known. */
  SocketAddress locate(int peer) throws IOException, InterruptedException;

  /**
   * Tells whether every end is reported, so that none need be concluded from a refusal. A rank that
   * has ended then never comes back.
   */
  boolean reportsEnds();

  /** Releases what {@link #join} took. */
  void leave();

  /** A rank, the number of ranks, and how many of them are on this machine. */
  record Place(int rank, int size, int localSize) {}

  /** Hears of ranks that have ended, perhaps more than once. */
  @FunctionalInterface
  interface Ends {
    /** The cause is the end of a sentence that starts with the peer's name. */
    void ended(int peer, String cause);
  }
}
