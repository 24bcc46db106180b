package org.canele.tests.swap.rank;

import static org.canele.tests.swap.rank.Held.check;

import java.util.Arrays;
import java.util.stream.IntStream;
import org.canele.Request;
import org.canele.pack.Pack;
import org.canele.pack.Packer;
import org.canele.pack.Unpacker;
import org.canele.sendrecv.Channel;

/** A message half built, one on its way, and one half taken apart. */
final class HeldPack implements Held {
  private final Pack pack = Pack.service();
  private final Channel channel = Channel.open("held pack");
  private final int peer = 1 - channel.rank();
  private final int[] large = IntStream.range(0, 200_000).toArray();
  private final int[] received = new int[large.length];
  private final Packer packer = pack.packer().putInt(5).add(large);
  private Request send;
  private Unpacker unpacker;

  @Override
  public void begin(int rank) throws InterruptedException {
    send = packer.startSend(channel, peer, 1);
    unpacker = pack.unpacker(channel.claim(peer, 1));
    check(unpacker.getInt() == 5, "the first value is there");
  }

  @Override
  public void finish(int rank) throws InterruptedException {
    unpacker.into(received).finish();
    send.join();
    check(Arrays.equals(received, large), "the rest of the first message is whole");
    send = packer.putString("later").startSend(channel, peer, 2);
    try (Unpacker in = pack.unpacker(channel.claim(peer, 2))) {
      check(in.getInt() == 5, "the packer has kept its pieces");
      check(in.into(received).getString().equals("later"), "and has taken another");
    }
    send.join();
    channel.close();
  }
}
