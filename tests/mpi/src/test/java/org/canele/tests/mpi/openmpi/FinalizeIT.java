package org.canele.tests.mpi.openmpi;

import static mpi.MPI.COMM_SELF;
import static mpi.MPI.COMM_WORLD;
import static mpi.MPI.INT;
import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.List;
import mpi.File;
import mpi.Intracomm;
import mpi.MPI;
import mpi.MPIException;
import mpi.Win;
import org.canele.tests.jobs.Shell;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What the calls of one rank do while all the others wait in Finalize. */
@Timeout(120)
class FinalizeIT {
  @RegisterExtension final Shell shell = new Shell();

  /** The rank that the argument names goes on alone. Rank 1 sends, and takes a lock, before. */
  public static final class GoesOnAlone {
    private interface Call {
      void make() throws MPIException;
    }

    public static void main(String[] args) throws Exception {
      MPI.Init(args);
      COMM_WORLD.setErrhandler(MPI.ERRORS_RETURN);
      COMM_SELF.setErrhandler(MPI.ERRORS_RETURN);
      int late = Integer.parseInt(args[0]);
      int rank = COMM_WORLD.getRank();
      Intracomm unused = COMM_WORLD.dup();
      Intracomm lagging = COMM_WORLD.dup();
      Win fenced = window();
      Win locked = window();
      File file = new File(COMM_WORLD, "file", MPI.MODE_CREATE | MPI.MODE_WRONLY);
      if (rank == 1) {
        locked.lock(MPI.LOCK_EXCLUSIVE, 0, 0);
      }
      COMM_WORLD.barrier();
      int[] value = {rank == 1 ? 42 : 0};
      if (rank != late) {
        lagging.bcast(value, 1, INT, 1);
        lagging.iBarrier();
        MPI.Finalize();
        return;
      }
      attempt("barrier", COMM_WORLD::barrier);
      // The others have said by now that they are in Finalize, and the calls that they began stand.
      lagging.bcast(value, 1, INT, 1);
      lagging.barrier();
      System.out.println("got " + value[0]);
      attempt("allReduce", () -> COMM_WORLD.allReduce(value, 1, INT, MPI.SUM));
      attempt("dup", unused::barrier);
      attempt("iBarrier", () -> lagging.iBarrier().waitFor());
      attempt("split", () -> COMM_WORLD.split(0, 0));
      attempt("create", GoesOnAlone::window);
      attempt("fence", () -> fenced.fence(0));
      attempt("free", fenced::free);
      attempt("close", file::close);
      attempt("lock", () -> locked.lock(MPI.LOCK_SHARED, 0, 0));
      attempt("accept", () -> COMM_SELF.accept(Intracomm.openPort(), 0));
      MPI.Finalize();
    }

    private static Win window() throws MPIException {
      Win window = new Win(MPI.newIntBuffer(1), 1, 4, MPI.INFO_NULL, COMM_WORLD);
      window.setErrhandler(MPI.ERRORS_RETURN);
      return window;
    }

    private static void attempt(String name, Call call) {
      try {
        call.make();
        System.out.println(name + " returned");
      } catch (MPIException failure) {
        boolean saysWhy = failure.getMessage().contains("called Finalize");
        System.out.println(saysWhy ? name : name + ": " + failure.getMessage());
      }
    }
  }

  /** Rank 0 pairs the openings of the groups, and so hears of Finalize in another way. */
  @ParameterizedTest
  @ValueSource(ints = {0, 2})
  void callsThatNeedARankInFinalizeFailAndSaySo(int late) throws Exception {
    Class<?> program = GoesOnAlone.class;
    Path classes = Path.of(program.getProtectionDomain().getCodeSource().getLocation().toURI());
    ProcessBuilder job = shell.command(Shell.CANELE, "run", Shell.QUICK, "-cp", classes.toString());
    job.command().addAll(List.of("--api", "openmpi", "-n", "3", program.getName(), "" + late));

    assertThat(String.join(", ", shell.run(job).lines()))
        .isEqualTo(
            "barrier, got 42, allReduce, dup, iBarrier, split, create, fence, free, close, lock,"
                + " accept");
  }
}
