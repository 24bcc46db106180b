package org.canele.tests.cluster.programs;

import java.util.ArrayList;
import java.util.List;
import org.canele.Request;
import org.canele.sendrecv.Channel;

/** Ranks 1 and 2 start more sends than rank 0's heap could list. It receives their last first. */
public final class Glut {
  private static final int COUNT = 35_000;

  private final Channel channel = Channel.open("test");
  private final byte[] message = new byte[200];

  void main() throws InterruptedException {
    if (channel.rank() == 0) {
      receive();
    } else {
      List<Request> sends = new ArrayList<>();
      for (int tag = 0; tag <= COUNT; tag++) {
        sends.add(channel.startSend(0, tag, message));
      }
      Request.awaitAll(sends);
    }
  }

  private void receive() throws InterruptedException {
    for (int peer = 1; peer < channel.size(); peer++) {
      channel.receive(peer, COUNT, message);
    }
    for (int peer = 1; peer < channel.size(); peer++) {
      int inOrder = 0;
      for (int tag = 0; tag < COUNT; tag++) {
        inOrder += channel.receive(peer, Channel.ANY_TAG, message).tag() == tag ? 1 : 0;
      }
      IO.println(inOrder + " in order from rank " + peer);
    }
  }
}
