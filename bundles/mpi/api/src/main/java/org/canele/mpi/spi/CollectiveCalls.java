package org.canele.mpi.spi;

import org.canele.Request;
import org.canele.mpi.type.Blocks;
import org.canele.mpi.type.Typed;
import org.canele.reduce.Reduction;
import org.jspecify.annotations.Nullable;
import org.osgi.annotation.versioning.ProviderType;

/**
 * Starts the collectives of one communicator. Null in place of this rank's own data means "in
 * place". Arguments that a rank has no use for are not looked at. On an intercommunicator a root
 * may be {@link Special#ROOT} or {@link Special#PROC_NULL}.
 */
@ProviderType
public interface CollectiveCalls {
  /** Starts a barrier. */
  Request barrier();

  /** Starts a broadcast. */
  Request broadcast(Typed data, int root);

  /** Starts a gather; {@code all} may be null except at the root. */
  Request gather(@Nullable Typed mine, @Nullable Blocks all, int root);

  /** Starts a gather that is in place at the root, and that other ranks send {@code buffer} to. */
  Request gather(Typed buffer, int root);

  /** Starts a scatter; {@code all} may be null except at the root. */
  Request scatter(@Nullable Blocks all, @Nullable Typed mine, int root);

  /**
   * Starts a scatter that is in place at the root, and that other ranks receive in {@code buffer}.
   */
  Request scatter(Typed buffer, int root);

  /** Starts a gather to all. */
  Request allGather(@Nullable Typed mine, Blocks all);

  /** Starts an exchange of blocks between all. */
  Request allToAll(Blocks sent, Blocks received);

  /** Starts a gather from the neighbours. */
  Request neighbourAllGather(Typed mine, Blocks all);

  /** Starts an exchange of blocks with the neighbours. */
  Request neighbourAllToAll(Blocks sent, Blocks received);

  /** Starts a reduction. In place, ranks other than the root send {@code output}. */
  Request reduce(@Nullable Typed input, Typed output, Reduction reduction, int root);

  /** Starts a reduction to all. */
  Request allReduce(@Nullable Typed input, Typed output, Reduction reduction);

  /**
   * Starts a reduction of which each rank gets {@code output}'s count; {@code input}'s is ignored.
   */
  Request reduceScatter(@Nullable Typed input, Typed output, Reduction reduction);

  /**
   * Starts a reduction of which each rank gets its entry of {@code counts}; other counts are
   * ignored.
   */
  Request reduceScatter(
      @Nullable Typed input, Typed output, int @Nullable [] counts, Reduction reduction);

  /** Starts a prefix reduction, which leaves out this rank's own input if {@code exclusive}. */
  Request scan(@Nullable Typed input, Typed output, Reduction reduction, boolean exclusive);
}
