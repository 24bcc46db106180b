import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import org.canele.Request;
import org.canele.sendrecv.Channel;
import org.jspecify.annotations.NullMarked;

/**
 * Solves the heat equation on a square plate whose top edge is held at 100 degrees and whose other
 * edges at 0. Run it with {@code canele run -n 4 examples/Heat.java [SIDE [STEPS]]}.
 *
 * <p>Each rank owns a band of rows, and at each step swaps its outer rows with its neighbours.
 * Every cell is computed, and every sum taken, in one fixed order, so the result is the same to the
 * last bit on any number of ranks.
 */
@NullMarked
@SuppressWarnings("DefaultPackage") // A one-file program.
public final class Heat {
  private static final double HOT = 100;

  /** Diffusivity times the time step over the squared cell width; stable up to 0.25. */
  private static final double RATE = 0.2;

  private static final long HALO = 1;
  private static final long RESULT = 2;

  private final Channel channel;
  private final int side;
  private final int rows;

  // The band, with a border one cell wide: the plate's edges, or the neighbours' rows.
  private double[][] now;
  private double[][] next;

  private Heat(Channel channel, int side) {
    this.channel = channel;
    this.side = side;
    this.rows = rowsOf(channel.rank());
    now = new double[rows + 2][side + 2];
    next = new double[rows + 2][side + 2];
    if (channel.rank() == 0) {
      Arrays.fill(now[0], HOT);
      Arrays.fill(next[0], HOT);
    }
  }

  static void main(String[] args) throws InterruptedException {
    if (args.length > 2 || !Arrays.stream(args).allMatch(arg -> arg.matches("[1-9][0-9]{0,8}"))) {
      System.err.println("usage: Heat [SIDE [STEPS]], both whole numbers above 0");
      System.exit(2);
    }
    int side = args.length > 0 ? Integer.parseInt(args[0]) : 256;
    int steps = args.length > 1 ? Integer.parseInt(args[1]) : 1000;
    try (Channel channel = Channel.open("heat")) {
      Heat band = new Heat(channel, side);
      for (int step = 0; step < steps && band.rows > 0; step++) {
        band.step();
      }
      if (channel.rank() == 0) {
        band.report(steps);
      } else {
        for (int row = 1; row <= band.rows; row++) {
          channel.send(0, RESULT, band.now[row]);
        }
      }
    }
  }

  /** With more ranks than rows, the last ranks get none. */
  private int rowsOf(int rank) {
    return side / channel.size() + (rank < side % channel.size() ? 1 : 0);
  }

  private void step() throws InterruptedException {
    List<Request> above = swap(channel.rank() - 1, now[1], now[0]);
    List<Request> below = swap(channel.rank() + 1, now[rows], now[rows + 1]);
    // The inner rows need no halo, so they are computed while it travels.
    for (int row = 2; row < rows; row++) {
      diffuse(row);
    }
    Request.awaitAll(above);
    Request.awaitAll(below);
    diffuse(1);
    diffuse(rows);
    double[][] done = now;
    now = next;
    next = done;
  }

  private List<Request> swap(int neighbour, double[] own, double[] halo) {
    if (neighbour < 0 || neighbour >= Math.min(channel.size(), side)) {
      return List.of();
    }
    return List.of(
        channel.startReceive(neighbour, HALO, halo), channel.startSend(neighbour, HALO, own));
  }

  private void diffuse(int row) {
    double[] up = now[row - 1];
    double[] here = now[row];
    double[] down = now[row + 1];
    double[] result = next[row];
    for (int x = 1; x <= side; x++) {
      result[x] = here[x] + RATE * (up[x] + down[x] + here[x - 1] + here[x + 1] - 4 * here[x]);
    }
  }

  private void report(int steps) throws InterruptedException {
    double total = 0;
    long checksum = 0;
    double[] received = new double[side + 2];
    for (int rank = 0; rank < channel.size(); rank++) {
      for (int row = 1; row <= rowsOf(rank); row++) {
        if (rank > 0) {
          channel.receive(rank, RESULT, received);
        }
        double[] cells = rank == 0 ? now[row] : received;
        for (int x = 1; x <= side; x++) {
          total += cells[x];
          checksum = 31 * checksum + Double.doubleToLongBits(cells[x]);
        }
      }
    }
    System.out.printf(
        Locale.ROOT,
        "%d x %d cells after %d steps: mean temperature %s, checksum %016x%n",
        side,
        side,
        steps,
        total / side / side,
        checksum);
  }
}
