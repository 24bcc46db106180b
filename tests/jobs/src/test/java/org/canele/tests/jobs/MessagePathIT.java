package org.canele.tests.jobs;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.File;
import java.nio.file.Files;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Counts that keep the way of a message short. The JVMs have the default options. */
class MessagePathIT {
  /** Each method counts once, since how often it is compiled depends on the load. */
  private static final int MAX_METHODS = 270;

  /** Each tier and each repetition counts, as in the total of {@code -XX:+CITime}. */
  private static final int MAX_COMPILATIONS = 350;

  private static final int MAX_RUNS = 8;

  /**
   * What runs only when a rank sleeps and is woken. On an idle machine that is too rare to be
   * compiled, but other tests keep this one's cores busy.
   */
  private static final String SLEEPING =
      ".*(sun\\.nio\\.ch\\.|nio\\.channels\\.|util\\.concurrent\\.(locks|Con|Copy)|Doorbells"
          + "|Lambda|Background::|Sleepers::|Pipeline::|ArrayDeque::|ArrayList::|HashMap::|Integer::"
          + "|Thread::|Holder::|DirectMethodHandle::|Buffer\\$2::|Buffer::(clear|position)"
          + "|::(arm|wake|park|sleep|raise|portOf|sleepers|pollOnce)\\b).*";

  @RegisterExtension final Shell shell = new Shell();

  @Test
  void anExchangeOfHalosCompilesFewMethods() throws Exception {
    shell.write(
        "Main.java",
        """
        import mpi.MPI;

        class Main {
          public static void main(String[] args) throws Exception {
            MPI.Init(args);
            int peer = 1 - MPI.COMM_WORLD.getRank();
            double[] cells = new double[4096 + 128];
            double[] next = new double[cells.length];
            double[] out = new double[64];
            double[] in = new double[64];
            for (int step = 0; step < 50_000; step++) {
              for (int side = 0; side < 2; side++) {
                System.arraycopy(cells, side == 0 ? 4096 : 64, out, 0, 64);
                MPI.COMM_WORLD.sendRecv(
                    out, 64, MPI.DOUBLE, peer, side, in, 64, MPI.DOUBLE, peer, side);
                System.arraycopy(in, 0, cells, side == 0 ? 0 : 4096 + 64, 64);
              }
              average(cells, next);
              double[] old = cells;
              cells = next;
              next = old;
            }
            MPI.Finalize();
          }

          static void average(double[] cells, double[] next) {
            for (int i = 64; i < 4096 + 64; i++) {
              next[i] = (cells[i - 1] + cells[i] + cells[i + 1]) * (1.0 / 3);
            }
          }
        }
        """);

    int fewest = Integer.MAX_VALUE;
    for (int run = 0; run < MAX_RUNS && fewest > MAX_COMPILATIONS; run++) {
      fewest = Math.min(fewest, countCompilations("jit-" + run + "-"));
    }
    assertThat(fewest).isLessThanOrEqualTo(MAX_COMPILATIONS);
  }

  /** Runs the program, and returns the compilations of the rank that had more. */
  private int countCompilations(String prefix) throws Exception {
    shell
        .canele(
            "run", "-n", "2", "-J-Xlog:jit+compilation=debug:file=" + prefix + "%p", "Main.java")
        .lines();

    File[] logs = shell.directory().toFile().listFiles((_, name) -> name.startsWith(prefix));
    assertThat(logs).hasSize(2);
    int most = 0;
    for (File log : logs) {
      List<String> compiled =
          Files.readAllLines(log.toPath()).stream()
              .filter(line -> line.endsWith(" bytes)") && !line.matches(SLEEPING))
              .map(line -> line.replaceAll(".* (\\S+::\\S+) .*\\((\\d+) bytes\\)", "$1 $2"))
              .toList();
      assertThat(Set.copyOf(compiled))
          .anyMatch(line -> line.contains("::sendRecv"))
          .hasSizeLessThanOrEqualTo(MAX_METHODS);
      most = Math.max(most, compiled.size());
    }
    return most;
  }

  @ParameterizedTest
  @CsvSource({"20000, false", "3000000, true"})
  void theReceivePathIsOptimisedOnlyInALongJob(String trips, boolean optimised) throws Exception {
    shell.write(
        "Main.java",
        """
        void main(String[] args) throws Exception {
          mpi.MPI.Init(args);
          int[] ball = new int[1];
          for (int trip = Integer.parseInt(args[0]); trip > 0; trip--) {
            mpi.MPI.COMM_WORLD.send(ball, 1, mpi.MPI.INT, 0, 0);
            mpi.MPI.COMM_WORLD.recv(ball, 1, mpi.MPI.INT, 0, 0);
          }
          mpi.MPI.Finalize();
        }
        """);

    List<String> compiled =
        shell
            .canele("run", "-n", "1", "-J-XX:+PrintCompilation", "-J-Xbatch", "Main.java", trips)
            .lines();

    assertThat(compiled)
        .anyMatch(line -> line.matches(".* 2 +org.canele.engine.OpenChannel::take .*"));
    assertThat(
            compiled.stream()
                .anyMatch(line -> line.matches(".* 4 +org.canele.engine.OpenChannel::take .*")))
        .isEqualTo(optimised);
  }

  @Test
  void aBlockingSendAndReceiveAllocateNothingOnceTheyAreCompiled() throws Exception {
    shell.write(
        "Main.java",
        """
        import java.lang.management.ManagementFactory;
        import mpi.MPI;

        class Main {
          static final int TRIPS = 10_000;

          public static void main(String[] args) throws Exception {
            MPI.Init(args);
            var threads = (com.sun.management.ThreadMXBean) ManagementFactory.getThreadMXBean();
            int rank = MPI.COMM_WORLD.getRank();
            int[] ball = new int[3];
            long[] most = {Long.MAX_VALUE};
            for (int round = 0; round < 2000 && most[0] >= TRIPS; round++) {
              long before = threads.getCurrentThreadAllocatedBytes();
              for (int trip = 0; trip < TRIPS; trip++) {
                play(rank, ball, trip);
              }
              most[0] = threads.getCurrentThreadAllocatedBytes() - before;
              MPI.COMM_WORLD.allReduce(most, 1, MPI.LONG, MPI.MAX);
            }
            System.out.println(most[0] / TRIPS + " bytes");
            MPI.Finalize();
          }

          static void play(int rank, int[] ball, int tag) throws Exception {
            if (rank == 0) {
              MPI.COMM_WORLD.send(ball, 3, MPI.INT, 1, tag);
            }
            MPI.COMM_WORLD.recv(ball, 3, MPI.INT, rank == 0 ? MPI.ANY_SOURCE : 0, tag);
            if (rank == 1) {
              MPI.COMM_WORLD.send(ball, 3, MPI.INT, 0, tag);
            }
          }
        }
        """);

    assertThat(shell.canele("run", "-n", "2", "Main.java").lines())
        .containsExactly("0 bytes", "0 bytes");
  }

  @ParameterizedTest
  @CsvSource({"shm, 300000", "tcp, 200000"})
  void openMpisBlockingCallsAllocateOnlyTheirStatus(String driver, String longest)
      throws Exception {
    writeMeter();
    shell.write(
        "Main.java",
        """
        import static mpi.MPI.*;

        import java.lang.reflect.Array;
        import java.nio.*;
        import java.util.*;
        import mpi.*;

        class Main {
          static final int STATUS = 40;

          public static void main(String[] args) throws Exception {
            Init(args);
            Meter meter = new Meter(bytes -> {
              long[] most = {bytes};
              COMM_WORLD.allReduce(most, 1, LONG, MAX);
              return most[0];
            });
            Datatype[] types = {BYTE, BOOLEAN, CHAR, SHORT, INT, FLOAT, LONG, DOUBLE};
            for (int bytes : new int[] {24, 100_000, Integer.parseInt(args[0])}) {
              for (int i = 0; i < types.length; i++) {
                int count = bytes / Meter.WIDTHS[i];
                Object out = Array.newInstance(Meter.PRIMITIVES[i], count);
                calls(meter, out, Array.newInstance(Meter.PRIMITIVES[i], count), count, types[i]);
              }
              calls(meter, CharBuffer.allocate(bytes), ShortBuffer.allocate(bytes), bytes / 2, SHORT);
              calls(meter, IntBuffer.allocate(bytes), IntBuffer.allocate(bytes), bytes / 4, INT);
            }
            System.out.println(meter.passed + " cases");
            Finalize();
          }

          static void calls(Meter meter, Object out, Object in, int count, Datatype type)
              throws Exception {
            Comm world = COMM_WORLD;
            int peer = 1 - world.getRank();
            String what = " of " + count + " in a " + in.getClass().getSimpleName();
            meter.check("send and sSend" + what, STATUS, () -> {
              if (peer == 1) {
                world.send(out, count, type, peer, 7);
                world.recv(in, count, type, ANY_SOURCE, ANY_TAG);
              } else {
                world.recv(in, count, type, peer, 7);
                world.sSend(out, count, type, peer, 8);
              }
            });
            meter.check("sendRecv" + what, STATUS,
                () -> world.sendRecv(out, count, type, peer, 0, in, count, type, ANY_SOURCE, 0));
            meter.check("sendRecvReplace" + what, STATUS,
                () -> world.sendRecvReplace(in, count, type, peer, 1, peer, ANY_TAG));
          }
        }
        """);

    assertThat(shell.canele("run", "-n", "2", "--drivers", driver, "Main.java", longest).lines())
        .containsExactly("90 cases", "90 cases");
  }

  @ParameterizedTest
  @CsvSource({"shm, 300000", "tcp, 200000"})
  void mpjsBlockingCallsAllocateOnlyTheirStatus(String driver, String longest) throws Exception {
    writeMeter();
    shell.write(
        "Main.java",
        """
        import static mpi.MPI.*;

        import java.lang.reflect.Array;
        import mpi.*;

        class Main {
          static final int STATUS = 56;

          public static void main(String[] args) throws Exception {
            int longest = Integer.parseInt(MPI.Init(args)[0]);
            Meter meter = new Meter(bytes -> {
              long[] most = {0};
              COMM_WORLD.Allreduce(new long[] {bytes}, 0, most, 0, 1, LONG, MAX);
              return most[0];
            });
            Datatype[] types = {BYTE, BOOLEAN, CHAR, SHORT, INT, FLOAT, LONG, DOUBLE};
            for (int bytes : new int[] {24, 100_000, longest}) {
              for (int i = 0; i < types.length; i++) {
                int count = bytes / Meter.WIDTHS[i];
                calls(meter, Array.newInstance(Meter.PRIMITIVES[i], 2 * count), count, types[i]);
              }
            }
            System.out.println(meter.passed + " cases");
            MPI.Finalize();
          }

          static void calls(Meter meter, Object buf, int count, Datatype type) throws Exception {
            Comm world = COMM_WORLD;
            int peer = 1 - world.Rank();
            int next = peer == 1 ? peer : PROC_NULL;
            int last = peer == 0 ? peer : PROC_NULL;
            String what = " of " + count + " in a " + buf.getClass().getSimpleName();
            meter.check("Send and Ssend" + what, STATUS, () -> {
              if (peer == 1) {
                world.Send(buf, 1, count, type, peer, 7);
                world.Recv(buf, 0, count, type, ANY_SOURCE, ANY_TAG);
              } else {
                world.Recv(buf, 1, count, type, peer, 7);
                world.Ssend(buf, 0, count, type, peer, 8);
              }
            });
            meter.check("Sendrecv" + what, STATUS,
                () -> world.Sendrecv(buf, 0, count, type, peer, 0, buf, count, count, type, peer, 0));
            meter.check("Sendrecv at an edge" + what, 2 * STATUS, () -> {
              world.Sendrecv(buf, 0, count, type, next, 0, buf, count, count, type, last, 0);
              world.Sendrecv(buf, 0, count, type, last, 0, buf, count, count, type, next, 0);
            });
            meter.check("Sendrecv_replace" + what, STATUS,
                () -> world.Sendrecv_replace(buf, 1, count, type, peer, 1, ANY_SOURCE, 1));
          }
        }
        """);

    assertThat(
            shell
                .canele("run", "-n", "2", "--api", "mpj", "--drivers", driver, "Main.java", longest)
                .lines())
        .containsExactly("96 cases", "96 cases");
  }

  @Test
  void mpjsIsendMakesNoCopyOfAMessageThatLeavesAtOnceInParts() throws Exception {
    writeMeter();
    shell.write(
        "Main.java",
        """
        import static mpi.MPI.*;

        class Main {
          public static void main(String[] args) throws Exception {
            Init(args);
            Meter meter = new Meter(bytes -> {
              long[] most = {0};
              COMM_WORLD.Allreduce(new long[] {bytes}, 0, most, 0, 1, LONG, MAX);
              return most[0];
            });
            int[] ball = new int[25_000];
            int peer = 1 - COMM_WORLD.Rank();
            meter.check("Isend", 2000, () -> {
              if (peer == 0) {
                COMM_WORLD.Recv(ball, 0, ball.length, INT, peer, 0);
              }
              COMM_WORLD.Isend(ball, 0, ball.length, INT, peer, 0).Wait();
              if (peer == 1) {
                COMM_WORLD.Recv(ball, 0, ball.length, INT, peer, 0);
              }
            });
            System.out.println(meter.passed + " case");
            Finalize();
          }
        }
        """);

    assertThat(shell.canele("run", "-n", "2", "--api", "mpj", "Main.java").lines())
        .containsExactly("1 case", "1 case");
  }

  /**
   * A rank that sleeps allocates, and so does one that must keep an early message. On a busy
   * machine both happen, so a case is repeated until each rank has had one trip without them. Most
   * cases pass before they are compiled, so nothing depends on what the JIT removes.
   */
  private void writeMeter() throws Exception {
    shell.write(
        "Meter.java",
        """
        import com.sun.management.ThreadMXBean;
        import java.lang.management.ManagementFactory;

        class Meter {
          static final Class<?>[] PRIMITIVES = {
            byte.class, boolean.class, char.class, short.class,
            int.class, float.class, long.class, double.class
          };
          static final int[] WIDTHS = {1, 1, 2, 2, 4, 4, 8, 8};

          interface Trip {
            void run() throws Exception;
          }

          interface Maximum {
            long overRanks(long own) throws Exception;
          }

          final ThreadMXBean threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();
          final Maximum maximum;
          int passed;

          Meter(Maximum maximum) {
            this.maximum = maximum;
          }

          void check(String name, long allowed, Trip trip) throws Exception {
            long least = Long.MAX_VALUE;
            for (int round = 0; maximum.overRanks(least) > allowed; round++) {
              if (round == 20_000) {
                throw new AssertionError(name + " allocates " + least + " bytes");
              }
              for (int i = 0; i < 8; i++) {
                long before = threads.getCurrentThreadAllocatedBytes();
                trip.run();
                least = Math.min(least, threads.getCurrentThreadAllocatedBytes() - before);
              }
            }
            passed++;
          }
        }
        """);
  }
}
