package org.canele.tests.jobs.programs;

import java.io.FileInputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.canele.CaneleException;
import org.canele.sendrecv.Channel;

/**
 * Ranks print their process ids, and wait for a file: {@code go1} for rank 1, and {@code go0} for
 * the others. Rank 1 then makes one call with each of them, and all print how their calls ended.
 *
 * <p>The arguments are what comes before the cue, the others' call, and that of rank 1: {@code
 * send} or {@code receive}. Before the cue the ranks stay {@code strangers}, or {@code talk}; with
 * {@code hoard}, rank 1 opens files until it can open no more.
 */
public final class OnCue {
  private final Channel channel = Channel.open("test");
  private final int rank = channel.rank();
  private final List<FileInputStream> hoard = new ArrayList<>();

  void main(String[] arguments) throws InterruptedException, IOException {
    int side = rank == 1 ? 1 : 0;
    int[] peers = IntStream.range(0, channel.size()).filter(p -> (p == 1) != (rank == 1)).toArray();
    if (arguments[0].equals("talk")) {
      for (int peer : peers) {
        channel.send(peer, 0, new int[1]);
        channel.receive(peer, 0, new int[1]);
      }
      // The rails fall idle once the acknowledgements have gone.
      Thread.sleep(300);
    }
    String pid = rank + " " + ProcessHandle.current().pid();
    if (arguments[0].equals("hoard") && rank == 1) {
      openAllFiles();
    }
    IO.println(pid);
    awaitFile("go" + side);
    boolean succeeded = true;
    for (int peer : peers) {
      succeeded &= call(arguments[1 + side], peer);
    }
    if (!hoard.isEmpty()) {
      for (FileInputStream file : hoard) {
        file.close();
      }
      Files.createFile(Path.of("end"));
    } else if (arguments[0].equals("hoard") && succeeded) {
      // This rank's exit would free the descriptors of its rail for the next.
      awaitFile("end");
    }
  }

  private static void awaitFile(String name) throws InterruptedException {
    while (!Files.exists(Path.of(name))) {
      Thread.sleep(20);
    }
  }

  private boolean call(String call, int peer) throws InterruptedException {
    try {
      int[] value = {0};
      if (call.equals("send")) {
        value[0] = 42;
        channel.synchronous().send(peer, 1, value);
      } else {
        channel.receive(peer, 1, value);
      }
      IO.println(rank + " has " + value[0]);
      return true;
    } catch (CaneleException failure) {
      IO.println(rank + " failed with " + failure.reason() + ": " + failure.getMessage());
      return false;
    }
  }

  /** It tries again, for what the rank's other threads release as they end their start. */
  private void openAllFiles() throws InterruptedException {
    for (int failures = 0; failures < 20; ) {
      try {
        hoard.add(new FileInputStream("/dev/null"));
      } catch (IOException noneLeft) {
        failures++;
        Thread.sleep(20);
      }
    }
  }
}
