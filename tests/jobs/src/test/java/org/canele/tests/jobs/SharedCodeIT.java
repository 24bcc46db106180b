package org.canele.tests.jobs;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.util.List;
import org.canele.tests.jobs.programs.StaticState;
import org.canele.tests.jobs.programs.Tenants;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Ranks that share one copy of a program's code behave as processes do. */
class SharedCodeIT {
  private static final String REQUIRED = "-Dcanele.threads.share.code=true";

  @RegisterExtension final Shell shell = new Shell();

  @Test
  void staticFieldsAndInitialisersAreEachRanksOwn() throws Exception {
    List<String> ofProcesses = shell.run("-n 3", StaticState.class).lines();

    assertThat(ofProcesses).hasSize(3).anyMatch(line -> line.contains("Could not initialize"));
    for (String threads :
        List.of("--threads -Dcanele.threads.virtual=false", Shell.VIRTUAL_THREADS)) {
      assertThat(shell.run("-n 3 " + REQUIRED + " " + threads, StaticState.class).lines())
          .containsExactlyInAnyOrderElementsOf(ofProcesses);
    }
  }

  @Test
  void aStaticSynchronizedMethodLocksOutNoOtherRank() throws Exception {
    assertThat(
            run(
                    """
                static int calls;

                static synchronized long meet(long own, boolean fails) {
                  mpi.MPI.COMM_WORLD.Barrier();
                  if (fails) {
                    throw new IllegalStateException();
                  }
                  return own + ++calls;
                }

                public static void main(String[] args) {
                  mpi.MPI.Init(args);
                  try {
                    meet(0, true);
                  } catch (IllegalStateException expected) {
                    System.out.println(meet(10 * mpi.MPI.COMM_WORLD.Rank(), false));
                  }
                  mpi.MPI.Finalize();
                }
                """,
                    REQUIRED)
                .lines())
        .containsExactlyInAnyOrder("1", "11", "21");
  }

  @Test
  void objectsThatArriveSeeTheReceiversStaticFields() throws Exception {
    assertThat(
            run(
                    """
                record Note(int from) implements java.io.Serializable {
                  static int reader = -1;

                  String read() {
                    return from + " to " + reader;
                  }
                }

                void main(String[] args) {
                  mpi.MPI.Init(args);
                  Note.reader = mpi.MPI.COMM_WORLD.Rank();
                  Object[] box = {new Note(Note.reader)};
                  mpi.MPI.COMM_WORLD.Bcast(box, 0, 1, mpi.MPI.OBJECT, 1);
                  System.out.println(((Note) box[0]).read());
                  mpi.MPI.Finalize();
                  System.exit(0);
                }
                """,
                    REQUIRED)
                .lines())
        .containsExactlyInAnyOrder("1 to 0", "1 to 1", "1 to 2");
  }

  @ParameterizedTest
  @CsvSource({"1, auto, 1", "1, false, 3", "3, auto, 3"})
  void ranksShareCodeByDefaultOnlyIfTheyOutnumberTheCores(int cores, String setting, int copies)
      throws Exception {
    Result result =
        run(
            "void main() { System.out.println(System.identityHashCode(Main.class)); }",
            "-J-XX:ActiveProcessorCount=" + cores,
            "-Dcanele.threads.share.code=" + setting);

    assertThat(result.lines().stream().distinct()).hasSize(copies);
  }

  @ParameterizedTest
  @CsvSource({"--threads, it uses java/", "--threads=2, another JVM"})
  void aJobThatRequiresItAndCannotHaveItIsToldWhy(String threads, String reason) throws Exception {
    Result result = shell.run("-n 3 " + REQUIRED + " " + threads, Tenants.class, "ring");

    assertThat(result.err()).contains("cannot share the program's code", reason);
    assertThat(result.out()).isEmpty();
    assertThat(result.status()).isEqualTo(2);
  }

  @Test
  void aFieldOfMpiThatIsMissingMattersOnlyIfItIsUsed() throws Exception {
    shell.write("mpi/MPI.java", "package mpi; public class MPI { public static int OF_ANOTHER; }");
    shell.write(
        "Main.java",
        "class Main { static void main(String[] args) {"
            + " System.out.println(args.length > 9 ? mpi.MPI.OF_ANOTHER : 7); } }");
    shell.canele("javac", "-d", "classes", "mpi/MPI.java", "Main.java").lines();
    Files.delete(shell.directory().resolve("classes/mpi/MPI.class"));

    Result result =
        shell.canele(
            "run",
            "-n",
            "2",
            "--threads",
            "-Dcanele.threads.virtual=true",
            "--api",
            "openmpi",
            "-cp",
            "classes",
            "Main");

    assertThat(result.lines()).containsExactly("7", "7");
  }

  private Result run(String members, String... options) throws Exception {
    shell.write("Main.java", "class Main {" + members + "}");
    ProcessBuilder job =
        shell.command(Shell.CANELE, "run", "-n", "3", "--threads", "--api", "mpj", Shell.QUICK);
    job.command().addAll(List.of(options));
    job.command().add("Main.java");
    return shell.run(job);
  }
}
