package org.canele.benchmarks;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.PrintWriter;
import java.net.UnixDomainSocketAddress;
import java.nio.channels.Channels;
import java.nio.channels.SocketChannel;
import java.time.Duration;
import org.canele.benchmarks.kernel.Worker;
import org.canele.benchmarks.work.Benchmark;
import org.canele.benchmarks.work.Memory;
import org.canele.benchmarks.work.Order;
import org.canele.sendrecv.Channel;

/**
 * The program of the two Java ranks. {@link Bench} gives it a socket to take orders from. To
 * profile a workload, name it instead, with the seconds to run for:
 *
 * <pre>
 * canele run -n 2 --drivers shm -cp JAR org.canele.benchmarks.Ranks direct rate 10
 * </pre>
 */
public final class Ranks {
  private static final String USAGE =
      "usage: Ranks direct|heap (WORKLOAD SECONDS | --orders SOCKET)";

  private Ranks() {}

  /** Runs one rank. */
  public static void main(String[] args) throws IOException, InterruptedException {
    try (Channel channel = Channel.open("bench")) {
      if (args.length != 3 || channel.size() != 2) {
        throw new IllegalArgumentException(USAGE + ", as a job of two ranks");
      }
      var worker = new Worker(channel, Names.choose(args[0], Memory.values()));
      if (args[1].equals("--orders")) {
        serve(channel.rank(), worker, args[2]);
      } else {
        Benchmark benchmark = Names.choose(args[1], Benchmark.values());
        new Solo(channel, worker).run(benchmark, Duration.ofSeconds(Long.parseLong(args[2])));
      }
    }
  }

  private static void serve(int rank, Worker worker, String path)
      throws IOException, InterruptedException {
    try (var socket = SocketChannel.open(UnixDomainSocketAddress.of(path))) {
      var orders = new BufferedReader(Channels.newReader(socket, UTF_8));
      var answers = new PrintWriter(Channels.newWriter(socket, UTF_8), true);
      answers.println(rank);
      for (String line = orders.readLine(); line != null; line = orders.readLine()) {
        answers.println(Order.formatNumbers(worker.execute(Order.parse(line))));
      }
    }
  }
}
