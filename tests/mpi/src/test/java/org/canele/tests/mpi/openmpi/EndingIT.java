package org.canele.tests.mpi.openmpi;

import static mpi.MPI.COMM_WORLD;
import static mpi.MPI.INT;
import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.Arrays;
import java.util.concurrent.FutureTask;
import java.util.stream.IntStream;
import mpi.Datatype;
import mpi.File;
import mpi.MPI;
import mpi.MPIException;
import mpi.Win;
import org.canele.tests.jobs.Result;
import org.canele.tests.jobs.Shell;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.extension.RegisterExtension;

/** Real processes that end with work under way, or have little heap. */
@Timeout(120)
class EndingIT {
  private static final int INTS = 300_000;

  @RegisterExtension final Shell shell = new Shell();

  private Result run(String options, Class<?> program) throws Exception {
    Path classes = Path.of(program.getProtectionDomain().getCodeSource().getLocation().toURI());
    ProcessBuilder job = shell.command(Shell.CANELE, "run", Shell.QUICK, "-cp", classes.toString());
    job.command().addAll(Arrays.asList(("--api openmpi " + options).split(" ")));
    job.command().add(program.getName());
    return shell.run(job);
  }

  /** Rank 0 exits and rank 1 returns, both without Finalize. */
  public static final class LeavesWork {
    public static void main(String[] args) throws Exception {
      MPI.Init(args);
      int rank = COMM_WORLD.getRank();
      File file = new File(MPI.COMM_SELF, "file" + rank, MPI.MODE_CREATE | MPI.MODE_WRONLY);
      Datatype spaced = Datatype.createResized(INT, 0, 8);
      spaced.commit();
      file.setView(0, INT, spaced, "native");
      if (rank == 1) {
        Thread.sleep(500);
        System.out.println(COMM_WORLD.recv(new int[INTS], INTS, INT, 0, 0).getCount(INT));
      }
      file.iWrite(MPI.newIntBuffer(INTS), INTS, INT);
      if (rank == 0) {
        MPI.attachBuffer(new byte[4 * INTS + MPI.BSEND_OVERHEAD]);
        COMM_WORLD.bSend(new int[INTS], INTS, INT, 1, 0);
        System.exit(0);
      }
    }
  }

  @Test
  void bufferedSendsAndStartedWritesOutliveTheProgram() throws Exception {
    Result result = run("-n 2", LeavesWork.class);
    assertThat(result.status()).as("%s", result).isZero();
    assertThat(result.out().lines()).containsExactly("" + INTS);
    assertThat(shell.directory().resolve("file0")).hasSize(8L * INTS - 4);
    assertThat(shell.directory().resolve("file1")).hasSize(8L * INTS - 4);
  }

  /** Starts far more accumulates than its heap could hold, and ends with a thread in a receive. */
  public static final class AccumulatesBesideAListener {
    public static void main(String[] args) throws Exception {
      MPI.Init(args);
      Thread.ofPlatform()
          .daemon()
          .start(
              () -> {
                try {
                  COMM_WORLD.recv(new int[1], 1, INT, MPI.ANY_SOURCE, 0);
                } catch (MPIException tooLate) {
                  // Finalize has ended the receive.
                }
              });
      int[] sum = {0};
      int[] one = {1};
      Win window = new Win(sum, 1L, 4, MPI.INFO_NULL, COMM_WORLD);
      window.fence(0);
      for (int i = 0; i < 150_000; i++) {
        window.accumulate(one, 1L, INT, 0, 0L, 1L, INT, MPI.SUM);
      }
      window.fence(0);
      window.free();
      MPI.Finalize();
      Thread.sleep(200);
      System.out.println(sum[0]);
    }
  }

  @Test
  void aFloodOfAccumulatesIsSlowedAndFinalizeEndsAListenerQuietly() throws Exception {
    assertThat(run("-n 2 -J-Xmx24m", AccumulatesBesideAListener.class).lines())
        .containsExactlyInAnyOrder("300000", "0");
  }

  /** Neither waits for the write nor closes the file. */
  public static final class FillsTheDisk {
    public static void main(String[] args) throws Exception {
      MPI.Init(args);
      new File(MPI.COMM_SELF, "/dev/full", MPI.MODE_WRONLY).iWrite(MPI.newIntBuffer(1), 1, INT);
    }
  }

  @EnabledOnOs(value = OS.LINUX, disabledReason = "it writes to /dev/full")
  @Test
  void aWriteThatFailsAfterMainFailsTheJob() throws Exception {
    Result result = run("-n 1", FillsTheDisk.class);
    assertThat(result.status()).as("%s", result).isNotZero();
    assertThat(result.err()).contains("a write to '/dev/full'", "No space left on device");
  }

  /** Each rank's buffered send waits for the other, and only rank 1 calls Finalize. */
  public static final class ReceivesNothing {
    public static void main(String[] args) throws Exception {
      MPI.Init(args);
      int rank = COMM_WORLD.getRank();
      MPI.attachBuffer(new byte[1000]);
      COMM_WORLD.bSend(new int[1], 1, INT, 1 - rank, 7);
      COMM_WORLD.barrier();
      if (rank == 1) {
        MPI.Finalize();
      }
    }
  }

  @Test
  void sendsThatNobodyReceivesFailTheJobAndDoNotHangIt() throws Exception {
    Result result = run("-n 2", ReceivesNothing.class);
    assertThat(result.status()).as("%s", result).isNotZero();
    assertThat(result.err()).contains("with tag 7");
  }

  /** Rank 0 returns while its daemon sends, and rank 1 later returns without receiving. */
  public static final class LeavesASender {
    public static void main(String[] args) throws Exception {
      MPI.Init(args);
      if (COMM_WORLD.getRank() == 0) {
        FutureTask<Void> send =
            new FutureTask<>(
                () -> {
                  COMM_WORLD.send(new int[INTS], INTS, INT, 1, 7);
                  return null;
                });
        Thread.ofPlatform().daemon().start(send);
        COMM_WORLD.barrier();
      } else {
        COMM_WORLD.probe(0, 7);
        COMM_WORLD.barrier();
        Thread.sleep(1000);
      }
    }
  }

  @Test
  void aLeftoverThreadsSendThatIsLostAsTheRankEndsFailsTheJob() throws Exception {
    Result result = run("-n 2", LeavesASender.class);
    assertThat(result.status()).as("%s", result).isNotZero();
    assertThat(result.err()).contains("with tag 7");
  }

  /** Its one array takes more than half of the heap. */
  public static final class MovesMostOfItsHeap {
    public static void main(String[] args) throws Exception {
      MPI.Init(args);
      COMM_WORLD.setErrhandler(MPI.ERRORS_RETURN);
      int[] array = new int[(int) (Runtime.getRuntime().maxMemory() * 0.55 / 4)];
      Arrays.setAll(array, i -> i);
      COMM_WORLD.sendRecvReplace(array, array.length, INT, 0, 0, 0, 0);
      int modes = MPI.MODE_CREATE | MPI.MODE_RDWR | MPI.MODE_DELETE_ON_CLOSE;
      File file = new File(COMM_WORLD, "file", modes);
      file.setView(0, INT, INT, "external32");
      file.writeAt(0, array, array.length, INT);
      Arrays.fill(array, -1);
      file.readAt(0, array, array.length, INT);
      file.close();
      System.out.println(IntStream.range(0, array.length).allMatch(i -> array[i] == i));
      try {
        COMM_WORLD.allToAll(array, array.length, INT, array, array.length, INT);
      } catch (MPIException refused) {
        System.out.println(refused.getMessage());
      }
      MPI.Finalize();
    }
  }

  @Test
  void aLongCopyLiesOutsideTheHeapOrIsRefusedWithItsLimit() throws Exception {
    assertThat(
            run("-n 1 -J-Xmx96m -J-XX:MaxDirectMemorySize=16m", MovesMostOfItsHeap.class).lines())
        .satisfiesExactly(
            right -> assertThat(right).isEqualTo("true"),
            refusal -> assertThat(refusal).contains("ERR_NO_MEM", "MaxDirectMemorySize"));
  }
}
