package org.canele.tests.rdma.guest;

import static mpi.MPI.COMM_SELF;
import static mpi.MPI.COMM_WORLD;
import static mpi.MPI.INT;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.stream.IntStream;
import mpi.Datatype;
import mpi.File;
import mpi.MPI;
import mpi.MPIException;
import mpi.Request;

/** One of two ranks that reach the same files through a mount each. Rank 1 prints what it finds. */
public final class NfsRank {
  private static final int MODES = MPI.MODE_CREATE | MPI.MODE_RDWR;
  private static final int INTS = 16;

  private static int rank;

  private NfsRank() {}

  public static void main(String[] args) throws Exception {
    MPI.Init(args);
    rank = COMM_WORLD.getRank();
    writeWithinOnePage();
    openANameThatWasMissing();
    if (rank == 1) {
      writeThroughTwoHandles();
    }
    MPI.Finalize();
  }

  private static String path(String name) {
    return "/run/nfs/" + rank + "/" + name;
  }

  private static void print(String what, Object found) {
    if (rank == 1) {
      System.out.println(what + ": " + found);
    }
  }

  private static void syncAll(File file) throws MPIException {
    file.sync();
    COMM_WORLD.barrier();
    file.sync();
  }

  private static void writeWithinOnePage() throws Exception {
    File file = new File(COMM_WORLD, path("page"), MODES);
    file.preallocate(4 * INTS);
    syncAll(file);
    int[] all = new int[INTS];
    // This has each client cache the page.
    file.readAtAll(0, all, INTS, INT);
    writeEveryOther(file, rank);
    syncAll(file);
    file.setView(0, INT, INT, "native");
    file.readAtAll(0, all, INTS, INT);
    print("read", Arrays.toString(all));
    print("on the server", onServer("page"));
    if (rank == 0) {
      file.writeAt(5000, all, 1, INT);
    }
    syncAll(file);
    print("size", file.getSize());
    file.close();
  }

  private static void writeEveryOther(File file, int first) throws MPIException {
    startWritingEveryOther(file, first).waitFor();
  }

  private static Request startWritingEveryOther(File file, int first) throws MPIException {
    Datatype everyOther = Datatype.createResized(INT, 0, 8);
    everyOther.commit();
    file.setView(4L * first, INT, everyOther, "native");
    int[] mine = IntStream.range(0, INTS / 2).map(i -> 1 + first + 2 * i).toArray();
    return file.iWriteAt(0, mine, (long) mine.length, INT);
  }

  private static String onServer(String name) throws Exception {
    int[] all = new int[INTS];
    ByteBuffer.wrap(Files.readAllBytes(Path.of("/run/nfs/export", name)))
        .order(ByteOrder.nativeOrder())
        .asIntBuffer()
        .get(all);
    return Arrays.toString(all);
  }

  private static void openANameThatWasMissing() throws MPIException {
    print("there before", Files.exists(Path.of(path("new"))));
    COMM_WORLD.barrier();
    new File(COMM_WORLD, path("new"), MODES | MPI.MODE_EXCL).close();
  }

  /** Their ranges overlap, as those of two ranks in one JVM do. */
  private static void writeThroughTwoHandles() throws Exception {
    File one = new File(COMM_SELF, path("twice"), MODES);
    File other = new File(COMM_SELF, path("twice"), MODES);
    for (int round = 0; round < 5; round++) {
      Request.waitAll(
          new Request[] {startWritingEveryOther(one, 0), startWritingEveryOther(other, 1)});
    }
    one.close();
    other.close();
    print("two handles", onServer("twice"));
  }
}
