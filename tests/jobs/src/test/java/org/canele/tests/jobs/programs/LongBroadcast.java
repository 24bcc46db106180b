package org.canele.tests.jobs.programs;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.canele.coll.Group;

/** Sends enough for TCP to turn to the C library where it may, and says what it has mapped. */
public final class LongBroadcast {
  void main() throws InterruptedException, IOException {
    try (Group all = Group.open("long")) {
      all.broadcast(new double[3 << 20], 0);
      if (all.rank() == 0) {
        IO.println(
            "/dev/shm " + Files.readString(Path.of("/proc/self/maps")).contains("/dev/shm/"));
      }
      all.barrier();
    }
  }
}
