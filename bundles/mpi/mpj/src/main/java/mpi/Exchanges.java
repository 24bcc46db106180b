package mpi;

import org.canele.mpi.Communicator;
import org.jspecify.annotations.Nullable;

/** The blocking collectives of one communicator, for one kind of element. */
sealed interface Exchanges permits PrimitiveExchanges, ObjectExchanges {
  /** Chooses by a datatype that matters on every rank. */
  static Exchanges of(Communicator comm, @Nullable Datatype type) {
    return type != null && type.base == Base.OBJECT
        ? new ObjectExchanges(comm)
        : new PrimitiveExchanges(comm);
  }

  void broadcast(Items items, int root);

  void gather(Items mine, Spread all, int root);

  void scatter(Spread all, Items mine, int root);

  void allGather(Items mine, Spread all);

  void allToAll(Spread sent, Spread received);

  void reduce(Items input, Items output, Op op, int root);

  void allReduce(Items input, Items output, Op op);

  /** The counts of {@code input} and {@code output} are 0. */
  void reduceScatter(Items input, Items output, int @Nullable [] counts, Op op);

  void scan(Items input, Items output, Op op);
}
