package org.canele.mpi.provider;

import java.util.Arrays;
import java.util.List;
import org.canele.Data;
import org.canele.Request;
import org.canele.coll.Bridge;
import org.canele.coll.Collectives;
import org.canele.coll.Group;
import org.canele.mpi.Communicator;
import org.canele.mpi.error.ErrorClass;
import org.canele.mpi.group.Special;
import org.canele.mpi.spi.CollectiveCalls;
import org.canele.mpi.type.Blocks;
import org.canele.mpi.type.Scratch;
import org.canele.mpi.type.Typed;
import org.canele.reduce.Reduction;
import org.jspecify.annotations.Nullable;

/**
 * One communicator's collectives, on coll. Blocking calls are started like the others, on a view
 * that waits for them.
 */
final class CollCalls implements CollectiveCalls {
  private final Communicator communicator;
  private final Collectives coll;
  private final Operands operands;
  private final int peers;

  CollCalls(Communicator communicator, boolean blocking) {
    this.communicator = communicator;
    this.coll = blocking ? communicator.patientCollectives() : communicator.collectives();
    this.operands = new Operands(blocking);
    this.peers = communicator.peers().size();
  }

  @Override
  public Request barrier() {
    return coll.startBarrier();
  }

  @Override
  public Request broadcast(Typed data, int root) {
    int at = checkedRoot(root);
    if (at == Bridge.IDLE) {
      return coll.startBroadcast(null, at);
    }
    return coll.startBroadcast(isRoot(root) ? operands.input(data) : operands.output(data), at);
  }

  @Override
  public Request gather(Typed buffer, int root) {
    return gather(isRoot(root) ? null : buffer, new Blocks.Even(buffer), root);
  }

  @Override
  public Request gather(@Nullable Typed mine, @Nullable Blocks all, int root) {
    int at = checkedRoot(root);
    boolean even = all instanceof Blocks.Even;
    if (!isRoot(root)) {
      Data sent = at == Bridge.IDLE ? null : operands.input(offRoot(mine));
      return even ? coll.startGather(sent, null, at) : coll.startGatherUneven(sent, null, at);
    }
    Blocks blocks = atRoot(all);
    Data sent = mine == null || isInter() ? null : operands.input(mine, blocks.base());
    if (blocks instanceof Blocks.Even equal) {
      Data room = operands.output(equal.whole(peers));
      return coll.startGather(sent != null || isInter() ? sent : room, room, at);
    }
    List<Data> rooms = operands.outputs(blocks, peers);
    return coll.startGatherUneven(sent != null || isInter() ? sent : rooms.get(at), rooms, at);
  }

  @Override
  public Request scatter(Typed buffer, int root) {
    return scatter(new Blocks.Even(buffer), isRoot(root) ? null : buffer, root);
  }

  @Override
  public Request scatter(@Nullable Blocks all, @Nullable Typed mine, int root) {
    int at = checkedRoot(root);
    boolean even = all instanceof Blocks.Even;
    if (!isRoot(root)) {
      Data room = at == Bridge.IDLE ? null : operands.output(offRoot(mine));
      return even ? coll.startScatter(null, room, at) : coll.startScatterUneven(null, room, at);
    }
    Blocks blocks = atRoot(all);
    Typed output = mine == null || isInter() ? Typed.NOTHING : mine;
    Data room = mine == null || isInter() ? null : operands.output(mine);
    if (blocks instanceof Blocks.Even equal) {
      Data sent = operands.input(equal.whole(peers), output);
      return coll.startScatter(sent, room != null || isInter() ? room : sent, at);
    }
    List<Data> sent = operands.inputs(blocks, peers, output);
    return coll.startScatterUneven(sent, room != null || isInter() ? room : sent.get(at), at);
  }

  @Override
  public Request allGather(@Nullable Typed mine, Blocks all) {
    if (all instanceof Blocks.Even equal) {
      Data room = operands.output(equal.whole(peers));
      return coll.startAllGather(inputOrInPlace(mine, all.base(), room), room);
    }
    List<Data> rooms = operands.outputs(all, peers);
    Data own = rooms.get(isInter() ? 0 : communicator.rank());
    return coll.startAllGatherUneven(inputOrInPlace(mine, all.base(), own), rooms);
  }

  @Override
  public Request allToAll(Blocks sent, Blocks received) {
    if (sent instanceof Blocks.Even out && received instanceof Blocks.Even in) {
      return coll.startAllToAll(
          operands.input(out.whole(peers), in.base()), operands.output(in.whole(peers)));
    }
    return coll.startAllToAllUneven(
        operands.inputs(sent, peers, received.base()), operands.outputs(received, peers));
  }

  @Override
  public Request neighbourAllGather(Typed mine, Blocks all) {
    return new Neighbours(communicator, operands).allGather(mine, all);
  }

  @Override
  public Request neighbourAllToAll(Blocks sent, Blocks received) {
    return new Neighbours(communicator, operands).allToAll(sent, received);
  }

  @Override
  public Request reduce(@Nullable Typed input, Typed output, Reduction reduction, int root) {
    int at = checkedRoot(root);
    if (!isRoot(root)) {
      return coll.startReduce(
          at == Bridge.IDLE ? null : operands.input((input == null ? output : input).reducible()),
          null,
          reduction,
          at);
    }
    Data room = operands.output(output.reducible());
    return coll.startReduce(
        isInter() ? null : inputOrInPlace(reducible(input), output, room), room, reduction, at);
  }

  @Override
  public Request allReduce(@Nullable Typed input, Typed output, Reduction reduction) {
    Data room = operands.output(output.reducible());
    return coll.startAllReduce(inputOrInPlace(reducible(input), output, room), room, reduction);
  }

  @Override
  public Request reduceScatter(@Nullable Typed input, Typed output, Reduction reduction) {
    Typed all = new Blocks.Even(output).whole(communicator.size());
    Data room = operands.output((input == null ? all : output).reducible());
    return coll.startReduceScatter(
        inputOrInPlace(input == null ? null : input.at(0, all.count()).reducible(), output, room),
        room,
        reduction);
  }

  @Override
  public Request reduceScatter(
      @Nullable Typed input, Typed output, int @Nullable [] counts, Reduction reduction) {
    long[] items =
        Arrays.stream(ErrorClass.COUNT.atLeast(counts, communicator.size(), "recvcounts"))
            .limit(communicator.size())
            .mapToLong(count -> ErrorClass.COUNT.nonNegative(count, "an entry of recvcounts"))
            .toArray();
    long total = Arrays.stream(items).sum();
    Typed mine = output.at(0, input == null ? total : items[communicator.rank()]);
    Data room = operands.output(mine.reducible());
    Data sent = inputOrInPlace(input == null ? null : input.at(0, total).reducible(), output, room);
    long elementsInItem = output.checkedType().size() / reduction.elementBytes();
    return coll.startReduceScatterUneven(
        sent, room, Arrays.stream(items).map(count -> count * elementsInItem).toArray(), reduction);
  }

  @Override
  public Request scan(@Nullable Typed input, Typed output, Reduction reduction, boolean exclusive) {
    Group group = communicator.group();
    // The first rank has no result of an exclusive scan, and may have no buffer for one.
    boolean unused =
        exclusive && communicator.rank() == 0 && input != null && output.memory() == null;
    Data room =
        unused ? Data.of(Scratch.allocate(output.bytes())) : operands.output(output.reducible());
    Data sent = inputOrInPlace(reducible(input), output, room);
    return exclusive
        ? group.startExclusiveScan(sent, room, reduction)
        : group.startScan(sent, room, reduction);
  }

  private static @Nullable Typed reducible(@Nullable Typed input) {
    return input == null ? null : input.reducible();
  }

  private Data inputOrInPlace(@Nullable Typed input, Typed output, Data inPlace) {
    if (input != null) {
      return operands.input(input, output);
    }
    if (isInter()) {
      throw ErrorClass.ARG.error(
          "an intercommunicator's collectives need a sendbuf: none works in place");
    }
    return inPlace;
  }

  private boolean isInter() {
    return communicator.remote() != null;
  }

  private boolean isRoot(int root) {
    return root == (isInter() ? Special.ROOT : communicator.rank());
  }

  private int checkedRoot(int root) {
    if (isInter() && (root == Special.ROOT || root == Special.PROC_NULL)) {
      return root == Special.ROOT ? Bridge.ROOT : Bridge.IDLE;
    }
    return ErrorClass.ROOT.index(root, peers, "root");
  }

  private static Typed offRoot(@Nullable Typed mine) {
    if (mine == null) {
      throw ErrorClass.ROOT.error(
          "root is another rank, but this form of the call is for the root");
    }
    return mine;
  }

  private static Blocks atRoot(@Nullable Blocks all) {
    if (all == null) {
      throw ErrorClass.ROOT.error("root is this rank, but this form of the call is for the others");
    }
    return all;
  }
}
