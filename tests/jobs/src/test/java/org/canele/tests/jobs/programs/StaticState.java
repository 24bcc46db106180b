package org.canele.tests.jobs.programs;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntSupplier;
import mpi.Datatype;
import mpi.MPI;
import mpi.MPIException;
import mpi.Op;
import mpi.UserFunction;

/** Uses static state in many ways, and prints on one line what each rank has seen. */
public final class StaticState {
  private static final List<String> SEEN = new ArrayList<>(List.of("main"));
  private static int rank;
  private static int[] missing;
  private static long wide;
  private static volatile double flag;

  private StaticState() {}

  private enum Colour {
    RED(1),
    GREEN(2);

    final int weight;

    Colour(int weight) {
      this.weight = weight;
    }
  }

  private static final class Table {
    static int[] squares = {0, 1, 4};
    static String name = "table";
  }

  private interface Plain {
    String PLAIN = see("plain");
  }

  private static class Base {
    // This must not hide the field of that name which Derived inherits from Plain.
    private static final String PLAIN = String.valueOf(0);

    static int early = Derived.late;
    static int inherited = rank;

    static {
      see("base");
    }

    int overridden() {
      return inherited;
    }

    long notOverridden(long wideArgument, double other) {
      long local = wideArgument + overridden();
      return other > 0 ? local + rank : 0;
    }

    static int twice() {
      return 2 * inherited;
    }
  }

  private static final class Derived extends Base implements Plain {
    static int late = 5;

    @Override
    int overridden() {
      return super.overridden() + late;
    }
  }

  private static final class Leaf extends Base {
    static {
      see("leaf");
    }

    Leaf(String argument) {}
  }

  private static final class Odd {
    static int touched;

    static {
      see("odd");
    }
  }

  private static final class Broken {
    static int value = 1 / (rank % 2);
  }

  private static final class Collective {
    static int total = sum(rank);
  }

  private static String see(Object what) {
    SEEN.add(String.valueOf(what));
    return "seen";
  }

  private static int sum(int own) {
    try {
      int[] all = {own};
      MPI.COMM_WORLD.allReduce(all, 1, MPI.INT, MPI.SUM);
      return all[0];
    } catch (MPIException failure) {
      throw new IllegalStateException(failure);
    }
  }

  /** Runs one rank. */
  public static void main(String[] args) throws Exception {
    MPI.Init(args);
    rank = MPI.COMM_WORLD.getRank();
    for (long i = 0; i < 3; i++) {
      double step = i % 2 == 0 ? rank : 0.5;
      wide += i * rank;
      flag += step;
    }
    Table.squares[1] += rank;
    Table.name += rank;
    sum(0);
    see(wide + " " + flag + " " + Table.squares[1] + " " + Table.name);
    initialiseClasses();
    Colour colour = Colour.valueOf(rank % 2 == 0 ? "RED" : "GREEN");
    IntSupplier lambda = () -> rank + colour.weight;
    see(lambda.getAsInt());
    see(Collective.total);
    try {
      see(missing[0]);
    } catch (NullPointerException expected) {
      see(expected.getMessage().endsWith(".missing\" is null"));
    }
    see(reduceInTheBackground());
    System.out.println(rank + ": " + SEEN);
    MPI.Finalize();
  }

  private static void initialiseClasses() {
    see(new Derived().notOverridden(100, 1) + " " + Base.early + " " + Derived.late);
    // These are members of Base, so they do not initialise Leaf.
    see(Leaf.inherited + " " + Leaf.twice());
    new Leaf(rank > 0 ? see("argument") : "");
    see(Derived.PLAIN);
    if (rank % 2 == 1) {
      Odd.touched++;
    }
    for (int attempt = 0; attempt < 2; attempt++) {
      try {
        see(Broken.value);
      } catch (ExceptionInInitializerError first) {
        see(first.getCause());
      } catch (NoClassDefFoundError later) {
        see(later.getMessage());
      }
    }
  }

  /** The operator may run on one of the library's threads. */
  private static int reduceInTheBackground() throws MPIException, InterruptedException {
    UserFunction function =
        new UserFunction() {
          @Override
          public void call(ByteBuffer in, ByteBuffer inOut, int count, Datatype type) {
            inOut.putInt(0, in.getInt(0) + inOut.getInt(0) + Table.squares[1] - 1 - ownRank());
          }
        };
    var values = MPI.newIntBuffer(1).put(0, rank);
    var request = MPI.COMM_WORLD.iAllReduce(values, 1, MPI.INT, new Op(function, true));
    Thread.sleep(50);
    request.waitFor();
    return values.get(0);
  }

  private static int ownRank() {
    try {
      return MPI.COMM_WORLD.getRank();
    } catch (MPIException failure) {
      throw new IllegalStateException(failure);
    }
  }
}
