package org.canele.tests.jobs;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.List;
import org.canele.tests.jobs.programs.Exits;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What happens between the start of a rank's shutdown and its exit status. */
class ShutdownIT {
  @RegisterExtension final Shell shell = new Shell();

  @ParameterizedTest
  @ValueSource(strings = {"thread", "hook"})
  void aSendThatIsUnfinishedAtAnExitOrAfterAHookArrives(String how) throws Exception {
    assertThat(shell.run("-n 2", Exits.class, how).lines()).containsExactly("got 42");
  }

  @Test
  void mpiCanBeFinalizedInAHook() throws Exception {
    shell.write(
        "Hook.java",
        """
        void main(String[] args) throws Exception {
          mpi.MPI.Init(args);
          Runtime.getRuntime().addShutdownHook(new Thread(() -> {
            try {
              mpi.MPI.Finalize();
              IO.println("finalized");
            } catch (mpi.MPIException failure) {
              failure.printStackTrace();
            }
          }));
          if (mpi.MPI.COMM_WORLD.getRank() == 0) System.exit(0);
        }
        """);

    assertThat(shell.canele("run", "-n", "2", Shell.QUICK, "Hook.java").lines())
        .containsExactly("finalized", "finalized");
  }

  @Test
  void anExitInsideAReductionFailsTheJobAndDoesNotHang() throws Exception {
    shell.write(
        "Inside.java",
        """
        import java.nio.ByteBuffer;
        import mpi.*;

        void main(String[] args) throws Exception {
          MPI.Init(args);
          UserFunction exit = new UserFunction() {
            public void call(ByteBuffer in, ByteBuffer out, int count, Datatype type) {
              System.exit(0);
            }
          };
          MPI.COMM_WORLD.iAllReduce(MPI.newIntBuffer(1), 1, MPI.INT, new Op(exit, true)).waitFor();
        }
        """);

    Result result = shell.canele("run", "-n", "2", Shell.QUICK, "Inside.java");

    assertThat(result.err()).contains("has exited inside a reduction's operator");
    assertThat(result.status()).isNotZero();
  }

  @ParameterizedTest
  @ValueSource(strings = {"fail", "abort"})
  void aFailureKeepsItsStatusAndTheBlameWhateverAHookDoes(String how) throws Exception {
    Result result = shell.run("-n 2", Exits.class, how);

    assertThat(result.err()).contains("rank 0 ended with status 7, so the job was stopped");
    assertThat(result.status()).isEqualTo(7);
  }

  @Test
  void aSignalEndsARankThatWaitsForItsLastSend() throws Exception {
    Running job = shell.start(shell.job("-n 2", Exits.class, "signal"));

    shell.signal("TERM", job.awaitLines(1).getFirst());

    Result result = job.finish();
    assertThat(result.err()).contains("rank 0 ended with status 143");
    assertThat(result.status()).isEqualTo(143);
  }

  @ParameterizedTest
  @CsvSource({
    "unread, canele: rank 0 has lost data:",
    "first, canele: rank 0 has lost data:",
    "thrown, canele: rank 0 has failed in a shutdown hook"
  })
  void aLossFailsEvenAPlainJvm(String how, String message) throws Exception {
    Result result = plainJava(how);

    assertThat(result.err()).contains(message);
    assertThat(result.status()).isEqualTo(1);
  }

  @Test
  void aFailureThatAHookHasCaughtIsTheProgramsBusiness() throws Exception {
    Result result = plainJava("caught");

    assertThat(result.out()).isEqualTo("TRUNCATED\n");
    assertThat(result.status()).as(result.err()).isZero();
  }

  @Test
  void theProgramChoosesItsLogManagerUnderAnotherLauncherToo() throws Exception {
    Installed.assume("mpiexec.hydra", "mpich");
    ProcessBuilder command =
        shell.job("-n 1 --launcher hydra -Dcanele.launcher.jmx=true", Exits.class, "logging");

    assertThat(shell.run(command).lines()).containsExactly("Manager");
  }

  private Result plainJava(String how) throws Exception {
    ProcessBuilder command =
        shell.command(
            Path.of(System.getProperty("java.home"), "bin/java").toString(),
            "-cp",
            Shell.ROOT.resolve("launcher/dist/target/canele/lib") + "/*:" + Shell.PROGRAMS);
    command.command().addAll(List.of(Shell.BRIEF_JVM.split(" ")));
    command.command().addAll(List.of(Exits.class.getName(), how));
    return shell.run(command);
  }
}
