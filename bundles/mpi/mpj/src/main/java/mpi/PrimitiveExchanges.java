package mpi;

import org.canele.core.engine.Waits;
import org.canele.mpi.Communicator;
import org.canele.mpi.spi.CollectiveCalls;
import org.canele.mpi.type.Blocks;
import org.canele.mpi.type.Typed;
import org.jspecify.annotations.Nullable;

/** Collectives on arrays of primitives, which go as they are, with no header. */
record PrimitiveExchanges(Communicator comm) implements Exchanges {
  private CollectiveCalls calls() {
    return comm.session().provider().collectives(comm, true);
  }

  @Override
  public void broadcast(Items items, int root) {
    Waits.joinUninterruptibly(calls().broadcast(items.typed(), root));
  }

  @Override
  public void gather(Items mine, Spread all, int root) {
    Waits.joinUninterruptibly(calls().gather(mine.typed(), atRoot(all, root), root));
  }

  @Override
  public void scatter(Spread all, Items mine, int root) {
    Waits.joinUninterruptibly(calls().scatter(atRoot(all, root), mine.typed(), root));
  }

  /** Other ranks pass anything, and only say which form of the call this is. */
  private @Nullable Blocks atRoot(Spread all, int root) {
    if (comm.rank() == root) {
      return all.blocks();
    }
    return all instanceof EvenSpread ? new Blocks.Even(Typed.NOTHING) : null;
  }

  @Override
  public void allGather(Items mine, Spread all) {
    Waits.joinUninterruptibly(calls().allGather(mine.typed(), all.blocks()));
  }

  @Override
  public void allToAll(Spread sent, Spread received) {
    Waits.joinUninterruptibly(calls().allToAll(sent.blocks(), received.blocks()));
  }

  @Override
  public void reduce(Items input, Items output, Op op, int root) {
    Typed result = comm.rank() == root ? output.typed() : Typed.NOTHING;
    Waits.joinUninterruptibly(calls().reduce(input.typed(), result, op.on(input), root));
  }

  @Override
  public void allReduce(Items input, Items output, Op op) {
    Waits.joinUninterruptibly(calls().allReduce(input.typed(), output.typed(), op.on(input)));
  }

  @Override
  public void reduceScatter(Items input, Items output, int @Nullable [] counts, Op op) {
    Waits.joinUninterruptibly(
        calls().reduceScatter(input.typed(), output.typed(), counts, op.on(input.at(0, 1))));
  }

  @Override
  public void scan(Items input, Items output, Op op) {
    Waits.joinUninterruptibly(calls().scan(input.typed(), output.typed(), op.on(input), false));
  }
}
