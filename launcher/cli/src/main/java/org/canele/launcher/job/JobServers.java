package org.canele.launcher.job;

import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Files;
import java.util.function.BiConsumer;
import org.canele.control.directory.JobDirectory;
import org.canele.control.roster.RankEnds;
import org.canele.control.roster.RosterServer;
import org.canele.launcher.runtime.LauncherWatch;
import org.jspecify.annotations.Nullable;

/**
 * The launcher's servers for its ranks. They open while the ranks' JVMs boot, because the first
 * socket and the secret take the JDK about 15 ms. A rank waits for them in {@link
 * LauncherWatch#watch}.
 */
final class JobServers implements Closeable {
  private final JobDirectory directory;
  private final int size;
  private @Nullable RosterServer roster;
  private @Nullable Closeable ends;

  /** Makes the ranks that start from now on wait for {@link #open}. */
  JobServers(JobDirectory directory, int size) throws IOException {
    this.directory = directory;
    this.size = size;
    Files.createFile(directory.launcherStarting());
  }

  /**
   * Stores the job's secret, listens, and lets the ranks go on.
   *
   * @param onEnd takes each rank that is a thread with its exit status; null if there are none
   */
  RosterServer open(@Nullable BiConsumer<Integer, Integer> onEnd) throws IOException {
    RosterServer opened = new RosterServer(directory, size);
    roster = opened;
    ends = onEnd == null ? null : RankEnds.listen(directory, size, onEnd);
    Files.delete(directory.launcherStarting());
    return opened;
  }

  @Override
  public void close() throws IOException {
    if (roster != null) {
      roster.close();
    }
    if (ends != null) {
      ends.close();
    }
  }
}
