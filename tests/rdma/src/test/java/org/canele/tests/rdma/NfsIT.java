package org.canele.tests.rdma;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.SequencedMap;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import org.canele.tests.jobs.Shell;
import org.canele.tests.rdma.guest.NfsRank;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** MPI's files on the guest kernel's NFS server, with a separate mount for each of two ranks. */
@Tag("rdma")
@Timeout(value = 10, unit = TimeUnit.MINUTES)
class NfsIT {
  @Test
  void twoClientsSeeAndKeepEachOthersWrites() throws Exception {
    Path programs =
        Path.of(NfsRank.class.getProtectionDomain().getCodeSource().getLocation().toURI());
    List<String> job = new ArrayList<>(List.of(Shell.CANELE, "run", "-n", "2", "--api", "openmpi"));
    job.addAll(List.of(Shell.QUICK.split(" ")));
    job.addAll(List.of("-J-XX:+UseSerialGC", "-J-XX:-BytecodeVerificationRemote"));
    job.addAll(List.of("-cp", programs.toString(), NfsRank.class.getName()));
    SequencedMap<String, List<String>> commands = new LinkedHashMap<>();
    commands.put(
        "mount", List.of("sh", "-e", Shell.ROOT.resolve("tests/rdma/guest/nfs").toString()));
    commands.put("job", job);
    List<Integer> all = IntStream.rangeClosed(1, 16).boxed().toList();
    try (Guest guest = new Guest("nfs", commands)) {
      assertThat(guest.result("mount").lines()).isEmpty();
      assertThat(guest.result("job").lines())
          .containsExactly(
              "read: " + all,
              "on the server: " + all,
              "size: 20004",
              "there before: false",
              "two handles: " + all);
    }
  }
}
