package org.canele.tests.rdma.guest;

import static mpi.MPI.COMM_WORLD;
import static mpi.MPI.INT;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.IntStream;
import mpi.Datatype;
import mpi.File;
import mpi.MPI;
import mpi.MPIException;
import org.canele.kit.mpi.MpiTest;

/** MPI's files on the kernel's NFS server. Its two mounts share no cache, like two hosts. */
public final class NfsInGuest {
  private static final int MODES = MPI.MODE_CREATE | MPI.MODE_RDWR;
  private static final int[] ALL = IntStream.rangeClosed(1, 16).toArray();

  private static String onOwnMount(String name) throws MPIException {
    return "/run/nfs/" + COMM_WORLD.getRank() + "/" + name;
  }

  private static void syncAll(File file) throws MPIException {
    file.sync();
    COMM_WORLD.barrier();
    file.sync();
  }

  /** Has the two ranks write every other int of {@link #ALL}. */
  private static void writeInterleaved(File file) throws MPIException {
    int rank = COMM_WORLD.getRank();
    Datatype everyOther = Datatype.createResized(INT, 0, 8);
    everyOther.commit();
    file.setView(4L * rank, INT, everyOther, "native");
    int[] mine = IntStream.range(0, ALL.length / 2).map(i -> ALL[rank + 2 * i]).toArray();
    file.writeAtAll(0, mine, mine.length, INT);
    file.setView(0, INT, INT, "native");
  }

  private static int[] onServer(String name) throws IOException {
    int[] all = new int[ALL.length];
    ByteBuffer.wrap(Files.readAllBytes(Path.of("/run/nfs/export", name)))
        .order(ByteOrder.nativeOrder())
        .asIntBuffer()
        .get(all);
    return all;
  }

  @MpiTest(drivers = "memory")
  void twoClientsKeepAndSeeEachOthersWritesWithinOnePage() throws Exception {
    File file = new File(COMM_WORLD, onOwnMount("page"), MODES);
    file.preallocate(4L * ALL.length);
    syncAll(file);
    int[] read = new int[ALL.length];
    // This has each client cache the page.
    file.readAtAll(0, read, read.length, INT);
    writeInterleaved(file);
    syncAll(file);
    assertThat(onServer("page")).isEqualTo(ALL);
    file.readAtAll(0, read, read.length, INT);
    assertThat(read).isEqualTo(ALL);
    file.close();
  }

  @MpiTest(drivers = "memory")
  void aClientSeesTheSizeThatTheOtherGaveAFile() throws Exception {
    File file = new File(COMM_WORLD, onOwnMount("growing"), MODES);
    assertThat(file.getSize()).isZero();
    COMM_WORLD.barrier();
    if (COMM_WORLD.getRank() == 0) {
      file.write(ALL, ALL.length, INT);
    }
    syncAll(file);
    assertThat(file.getSize()).isEqualTo(4L * ALL.length);
    file.close();
  }

  @MpiTest(drivers = "memory")
  void aClientOpensANewFileThatItHadFoundMissing() throws Exception {
    assertThat(Path.of(onOwnMount("new"))).doesNotExist();
    COMM_WORLD.barrier();
    new File(COMM_WORLD, onOwnMount("new"), MODES | MPI.MODE_EXCL).close();
  }

  /** Java refuses a lock that overlaps another of the same JVM. */
  @MpiTest(drivers = "memory")
  void ranksOfOneJvmTakeTurnsOnOneMount() throws Exception {
    File file = new File(COMM_WORLD, "/run/nfs/0/turns", MODES);
    for (int round = 0; round < 5; round++) {
      writeInterleaved(file);
    }
    file.close();
    assertThat(onServer("turns")).isEqualTo(ALL);
  }
}
