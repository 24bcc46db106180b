package org.canele.tests.jobs.programs;

import org.canele.sendrecv.Channel;

/** Ranks talk and print their process ids; then all wait until rank 0 has read a line. */
public final class Blocked {
  void main() throws InterruptedException {
    try (Channel channel = Channel.open("test")) {
      int next = (channel.rank() + 1) % channel.size();
      channel.send(next, 1, new int[1]);
      channel.receive(Channel.ANY_SOURCE, 1, new int[1]);
      IO.println(channel.rank() + " " + ProcessHandle.current().pid());
      if (channel.rank() == 0) {
        IO.readln();
      } else {
        channel.receive(channel.rank() - 1, 2, new int[1]);
      }
      if (next != 0) {
        channel.send(next, 2, new int[1]);
      }
    }
  }
}
