package jobs.mpj;

import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;
import mpi.MPI;

/**
 * Rank 0 hands numbers to whichever rank is free, and gets their prime factors back. Tasks and
 * answers travel as objects. The argument is the number of tasks.
 */
public final class Farm {
  private static final int WORK = 0;
  private static final int STOP = 1;
  private static final int NUMBERS_PER_TASK = 16;
  private static final long FIRST_NUMBER = 100_000_000;

  private record Task(long first, int count) implements Serializable {}

  private record Answer(Task task, List<List<Long>> factors) implements Serializable {}

  private Farm() {}

  public static void main(String[] args) {
    int tasks = Integer.parseInt(MPI.Init(args)[0]);
    if (MPI.COMM_WORLD.Rank() == 0) {
      System.out.println("result " + handOut(tasks));
    } else {
      work();
    }
    MPI.Finalize();
  }

  /** Returns the sum of all the factors. */
  private static long handOut(int tasks) {
    int workers = MPI.COMM_WORLD.Size() - 1;
    int next = 0;
    while (next < workers) {
      assign(next + 1, next, tasks);
      next++;
    }
    long sum = 0;
    var box = new Object[1];
    for (int answered = 0; answered < tasks; answered++) {
      int worker = MPI.COMM_WORLD.Recv(box, 0, 1, MPI.OBJECT, MPI.ANY_SOURCE, WORK).source;
      assign(worker, next++, tasks);
      sum += check((Answer) box[0]);
    }
    return sum;
  }

  private static void assign(int worker, int task, int tasks) {
    Object[] box = {new Task(FIRST_NUMBER + (long) task * NUMBERS_PER_TASK, NUMBERS_PER_TASK)};
    MPI.COMM_WORLD.Send(box, 0, 1, MPI.OBJECT, worker, task < tasks ? WORK : STOP);
  }

  private static long check(Answer answer) {
    long sum = 0;
    for (int i = 0; i < answer.task().count(); i++) {
      long product = 1;
      for (long factor : answer.factors().get(i)) {
        product *= factor;
        sum += factor;
      }
      if (product != answer.task().first() + i) {
        throw new IllegalStateException("wrong factors in " + answer);
      }
    }
    return sum;
  }

  private static void work() {
    var box = new Object[1];
    while (MPI.COMM_WORLD.Recv(box, 0, 1, MPI.OBJECT, 0, MPI.ANY_TAG).tag == WORK) {
      var task = (Task) box[0];
      List<List<Long>> factors = new ArrayList<>();
      for (int i = 0; i < task.count(); i++) {
        factors.add(primeFactors(task.first() + i));
      }
      box[0] = new Answer(task, factors);
      MPI.COMM_WORLD.Send(box, 0, 1, MPI.OBJECT, 0, WORK);
    }
  }

  private static List<Long> primeFactors(long number) {
    List<Long> factors = new ArrayList<>();
    long rest = number;
    for (long divisor = 2; divisor * divisor <= rest; divisor++) {
      while (rest % divisor == 0) {
        factors.add(divisor);
        rest /= divisor;
      }
    }
    if (rest > 1) {
      factors.add(rest);
    }
    return factors;
  }
}
