package mpi;

import org.canele.mpi.error.ErrorClass;
import org.canele.mpi.type.Blocks;
import org.jspecify.annotations.Nullable;

/** One block of a program's array for each rank of a collective, not yet checked. */
@SuppressWarnings("ArrayRecordComponent") // They carry a call's arguments, and are never compared.
sealed interface Spread {
  /** Returns blocks of primitives in the terms of the layer below. */
  Blocks blocks();

  Items block(int rank, int ranks);

  /** Equal blocks, one after the other. */
  record Even(Items first) implements Spread {
    @Override
    public Blocks blocks() {
      return new Blocks.Even(first.typed());
    }

    @Override
    public Items block(int rank, int ranks) {
      return first.at((long) rank * first.count(), first.count());
    }
  }

  /** The blocks of a "v" call. {@code base} has no items, and displacements count extents. */
  record Varying(Items base, int @Nullable [] counts, int @Nullable [] displs) implements Spread {
    @Override
    public Blocks blocks() {
      return new Blocks.Varying(base.typed(), counts, displs);
    }

    @Override
    public Items block(int rank, int ranks) {
      return base.at(
          ErrorClass.ARG.atLeast(displs, ranks, "displs")[rank],
          ErrorClass.COUNT.atLeast(counts, ranks, base.role() + "count")[rank]);
    }
  }
}
