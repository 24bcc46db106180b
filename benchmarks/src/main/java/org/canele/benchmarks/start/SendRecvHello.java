package org.canele.benchmarks.start;

import org.canele.sendrecv.Channel;

/** Rank 0 prints the greeting that rank 1 sends it through sendrecv. */
public final class SendRecvHello {
  private SendRecvHello() {}

  /** Runs one of two ranks. */
  public static void main(String[] args) throws InterruptedException {
    try (Channel channel = Channel.open("hello")) {
      if (channel.rank() == 0) {
        char[] text = new char[BareHello.GREETING.length()];
        channel.receive(1, 0, text);
        System.out.println(text);
      } else {
        channel.send(0, 0, BareHello.GREETING.toCharArray());
      }
    }
  }
}
