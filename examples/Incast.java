import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.canele.Request;
import org.canele.sendrecv.Channel;
import org.jspecify.annotations.NullMarked;

/**
 * Every rank sends a mebibyte to rank 0 at once. To see them contend on a simulated Cell, run it
 * with {@code canele run -n 8 --drivers cellsim examples/Incast.java}.
 */
@NullMarked
@SuppressWarnings("DefaultPackage") // A one-file program.
public final class Incast {
  private static final int INTS = 256 * 1024;

  private Incast() {}

  static void main() throws InterruptedException {
    try (Channel channel = Channel.open("incast")) {
      if (channel.rank() == 0) {
        IO.println("sum " + gather(channel));
      } else {
        int[] values = new int[INTS];
        Arrays.fill(values, channel.rank());
        channel.send(0, 0, values);
      }
    }
  }

  private static long gather(Channel channel) throws InterruptedException {
    int[][] parts = new int[channel.size() - 1][INTS];
    // A rank that started late would otherwise have the bus to itself.
    for (int peer = 1; peer < channel.size(); peer++) {
      channel.probe(peer, 0);
    }
    List<Request> receives = new ArrayList<>();
    for (int peer = 1; peer < channel.size(); peer++) {
      receives.add(channel.startReceive(peer, 0, parts[peer - 1]));
    }
    Request.awaitAll(receives);
    return Arrays.stream(parts).flatMapToInt(Arrays::stream).asLongStream().sum();
  }
}
