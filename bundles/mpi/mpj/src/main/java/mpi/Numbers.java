package mpi;

import org.canele.mpi.error.ErrorClass;
import org.canele.mpi.group.Likeness;
import org.canele.mpi.group.Special;

/** MPJ Express's special ranks and tags, to and from those of the layer below. */
final class Numbers {
  static final int UNDEFINED = -1;
  static final int ANY = -2;
  static final int PROC_NULL = -3;

  private Numbers() {}

  static int peer(int rank, String name) {
    return rank == PROC_NULL ? Special.PROC_NULL : (int) ErrorClass.RANK.nonNegative(rank, name);
  }

  static int source(int rank) {
    return rank == ANY ? Special.ANY_SOURCE : peer(rank, "source");
  }

  static int receiveTag(int tag) {
    return tag == ANY ? Special.ANY_TAG : (int) ErrorClass.TAG.nonNegative(tag, "tag");
  }

  /** Returns a rank as a program sees it. */
  static int shown(int rank) {
    return switch (rank) {
      case Special.ANY_SOURCE -> ANY;
      case Special.PROC_NULL -> PROC_NULL;
      case Special.UNDEFINED -> UNDEFINED;
      default -> rank;
    };
  }

  static int shown(Likeness likeness) {
    return switch (likeness) {
      case IDENT -> MPI.IDENT;
      case CONGRUENT -> MPI.CONGRUENT;
      case SIMILAR -> MPI.SIMILAR;
      case UNEQUAL -> MPI.UNEQUAL;
    };
  }
}
