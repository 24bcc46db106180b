import java.io.Serializable;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Random;
import mpi.MPI;
import mpi.Status;
import org.jspecify.annotations.NullMarked;

/**
 * Rank 0 hands out numbers to factorize, each to whichever worker is free, and checks the answers.
 * Tasks and answers travel as objects, in the API of MPJ Express.
 *
 * <p>Run it with {@code canele run -n 4 examples/mpj/MasterWorkers.java [TASKS]}.
 */
@NullMarked
@SuppressWarnings("DefaultPackage") // A one-file program.
public final class MasterWorkers {
  private static final int MASTER = 0;
  private static final int WORK = 1;
  private static final int STOP = 2;

  private record Task(int id, long number) implements Serializable {}

  private record Answer(Task task, List<Long> factors) implements Serializable {}

  private MasterWorkers() {}

  /** Takes the number of tasks, after the three arguments that {@code Init} removes. */
  public static void main(String[] args) {
    String[] own = MPI.Init(args);
    if (MPI.COMM_WORLD.Rank() == MASTER) {
      List<Task> tasks = makeTasks(own.length > 0 ? Integer.parseInt(own[0]) : 200);
      int workers = MPI.COMM_WORLD.Size() - 1;
      check(
          tasks,
          workers == 0
              ? tasks.stream().map(MasterWorkers::solve).toList()
              : handOut(tasks, workers));
      IO.println(tasks.size() + " numbers factorized by " + workers + " workers, all rightly");
    } else {
      work();
    }
    MPI.Finalize();
  }

  private static List<Task> makeTasks(int count) {
    Random random = new Random(1);
    List<Task> tasks = new ArrayList<>();
    for (int id = 0; id < count; id++) {
      tasks.add(new Task(id, random.nextLong(2, 1_000_000_000_000L)));
    }
    return tasks;
  }

  private static List<Answer> handOut(List<Task> tasks, int workers) {
    Task[] all = tasks.toArray(Task[]::new);
    List<Answer> answers = new ArrayList<>();
    int next = 0;
    for (int worker = 1; worker <= workers; worker++) {
      give(all, next++, worker);
    }
    while (answers.size() < all.length) {
      Answer[] answer = new Answer[1];
      Status status = MPI.COMM_WORLD.Recv(answer, 0, 1, MPI.OBJECT, MPI.ANY_SOURCE, WORK);
      answers.add(answer[0]);
      give(all, next++, status.source);
    }
    return answers;
  }

  private static void give(Task[] tasks, int index, int worker) {
    if (index < tasks.length) {
      MPI.COMM_WORLD.Send(tasks, index, 1, MPI.OBJECT, worker, WORK);
    } else {
      MPI.COMM_WORLD.Send(tasks, 0, 0, MPI.OBJECT, worker, STOP);
    }
  }

  private static void work() {
    Task[] task = new Task[1];
    while (MPI.COMM_WORLD.Recv(task, 0, 1, MPI.OBJECT, MASTER, MPI.ANY_TAG).tag == WORK) {
      MPI.COMM_WORLD.Send(new Answer[] {solve(task[0])}, 0, 1, MPI.OBJECT, MASTER, WORK);
    }
  }

  private static Answer solve(Task task) {
    List<Long> factors = new ArrayList<>();
    long left = task.number();
    for (long divisor = 2; divisor * divisor <= left; divisor++) {
      for (; left % divisor == 0; left /= divisor) {
        factors.add(divisor);
      }
    }
    if (left > 1) {
      factors.add(left);
    }
    return new Answer(task, factors);
  }

  private static void check(List<Task> tasks, List<Answer> answers) {
    List<Task> solved =
        answers.stream()
            .filter(answer -> answer.factors().stream().allMatch(MasterWorkers::isPrime))
            .filter(
                answer ->
                    answer.factors().stream().reduce(1L, Math::multiplyExact)
                        == answer.task().number())
            .map(Answer::task)
            .sorted(Comparator.comparingInt(Task::id))
            .toList();
    if (!solved.equals(tasks)) {
      throw new IllegalStateException("only " + solved.size() + " answers are right");
    }
  }

  private static boolean isPrime(long number) {
    return BigInteger.valueOf(number).isProbablePrime(40);
  }
}
