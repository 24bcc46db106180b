package mpi;

import mpjbuf.Buffer;
import mpjbuf.sections.Sections;
import org.canele.core.engine.Waits;
import org.canele.mpi.Communicator;
import org.canele.mpi.error.ErrorClass;
import org.jspecify.annotations.Nullable;

/**
 * {@link Intracomm}'s collectives. What only the root uses may be anything on other ranks, and one
 * array may be both input and output. Displacements count extents, from the offset on.
 */
abstract sealed class CollectiveCalls extends Comm permits Intracomm {
  CollectiveCalls(@Nullable Communicator communicator) {
    super(communicator);
  }

  /** Returns once all ranks have called. */
  public void Barrier() {
    run(
        "Barrier",
        comm ->
            Waits.joinUninterruptibly(comm.session().provider().collectives(comm, true).barrier()));
  }

  /** Gives all ranks the root's items. It is the one collective that takes {@code MPI.PACKED}. */
  public void Bcast(
      @Nullable Object buf, int offset, int count, @Nullable Datatype datatype, int root) {
    Items items = new Items(buf, offset, count, datatype, "");
    if (items.is(Base.PACKED)) {
      run("Bcast", comm -> broadcastPacked(comm, items, root));
    } else {
      run("Bcast", comm -> Exchanges.of(comm, datatype).broadcast(items, root));
    }
  }

  private static void broadcastPacked(Communicator comm, Items items, int root) {
    Sections sections = Sections.of((Buffer) items.checkedBuf());
    Parcels parcels = new Parcels(comm.group());
    if (comm.rank() == ErrorClass.ROOT.index(root, comm.size(), "root")) {
      parcels.broadcast(Transfer.sealed(items), root);
    } else {
      byte[] bytes = parcels.broadcast(new byte[0], root);
      sections.load(bytes, bytes.length);
    }
  }

  /** Gives the root every rank's items, in order. */
  public void Gather(
      @Nullable Object sendbuf,
      int sendoffset,
      int sendcount,
      @Nullable Datatype sendtype,
      @Nullable Object recvbuf,
      int recvoffset,
      int recvcount,
      @Nullable Datatype recvtype,
      int root) {
    Items sent = new Items(sendbuf, sendoffset, sendcount, sendtype, "send");
    Spread received = new EvenSpread(new Items(recvbuf, recvoffset, recvcount, recvtype, "recv"));
    run("Gather", comm -> Exchanges.of(comm, sendtype).gather(sent, received, root));
  }

  /** As {@link #Gather}, with a count and a place for each rank. */
  public void Gatherv(
      @Nullable Object sendbuf,
      int sendoffset,
      int sendcount,
      @Nullable Datatype sendtype,
      @Nullable Object recvbuf,
      int recvoffset,
      int @Nullable [] recvcount,
      int @Nullable [] rdispls,
      @Nullable Datatype recvtype,
      int root) {
    Items sent = new Items(sendbuf, sendoffset, sendcount, sendtype, "send");
    Spread received =
        new VaryingSpread(new Items(recvbuf, recvoffset, 0, recvtype, "recv"), recvcount, rdispls);
    run("Gatherv", comm -> Exchanges.of(comm, sendtype).gather(sent, received, root));
  }

  /** Gives each rank its block of the root's items. */
  public void Scatter(
      @Nullable Object sendbuf,
      int sendoffset,
      int sendcount,
      @Nullable Datatype sendtype,
      @Nullable Object recvbuf,
      int recvoffset,
      int recvcount,
      @Nullable Datatype recvtype,
      int root) {
    Spread sent = new EvenSpread(new Items(sendbuf, sendoffset, sendcount, sendtype, "send"));
    Items received = new Items(recvbuf, recvoffset, recvcount, recvtype, "recv");
    run("Scatter", comm -> Exchanges.of(comm, recvtype).scatter(sent, received, root));
  }

  /** As {@link #Scatter}, with a count and a place for each rank. */
  public void Scatterv(
      @Nullable Object sendbuf,
      int sendoffset,
      int @Nullable [] sendcount,
      int @Nullable [] sdispls,
      @Nullable Datatype sendtype,
      @Nullable Object recvbuf,
      int recvoffset,
      int recvcount,
      @Nullable Datatype recvtype,
      int root) {
    Spread sent =
        new VaryingSpread(new Items(sendbuf, sendoffset, 0, sendtype, "send"), sendcount, sdispls);
    Items received = new Items(recvbuf, recvoffset, recvcount, recvtype, "recv");
    run("Scatterv", comm -> Exchanges.of(comm, recvtype).scatter(sent, received, root));
  }

  /** Gives all ranks every rank's items, in order. */
  public void Allgather(
      @Nullable Object sendbuf,
      int sendoffset,
      int sendcount,
      @Nullable Datatype sendtype,
      @Nullable Object recvbuf,
      int recvoffset,
      int recvcount,
      @Nullable Datatype recvtype) {
    Items sent = new Items(sendbuf, sendoffset, sendcount, sendtype, "send");
    Spread received = new EvenSpread(new Items(recvbuf, recvoffset, recvcount, recvtype, "recv"));
    run("Allgather", comm -> Exchanges.of(comm, sendtype).allGather(sent, received));
  }

  /** As {@link #Allgather}, with a count and a place for each rank. */
  public void Allgatherv(
      @Nullable Object sendbuf,
      int sendoffset,
      int sendcount,
      @Nullable Datatype sendtype,
      @Nullable Object recvbuf,
      int recvoffset,
      int @Nullable [] recvcount,
      int @Nullable [] rdispls,
      @Nullable Datatype recvtype) {
    Items sent = new Items(sendbuf, sendoffset, sendcount, sendtype, "send");
    Spread received =
        new VaryingSpread(new Items(recvbuf, recvoffset, 0, recvtype, "recv"), recvcount, rdispls);
    run("Allgatherv", comm -> Exchanges.of(comm, sendtype).allGather(sent, received));
  }

  /** Gives each rank its block from every rank. */
  public void Alltoall(
      @Nullable Object sendbuf,
      int sendoffset,
      int sendcount,
      @Nullable Datatype sendtype,
      @Nullable Object recvbuf,
      int recvoffset,
      int recvcount,
      @Nullable Datatype recvtype) {
    Spread sent = new EvenSpread(new Items(sendbuf, sendoffset, sendcount, sendtype, "send"));
    Spread received = new EvenSpread(new Items(recvbuf, recvoffset, recvcount, recvtype, "recv"));
    run("Alltoall", comm -> Exchanges.of(comm, sendtype).allToAll(sent, received));
  }

  /** As {@link #Alltoall}, with counts and places for each rank. */
  public void Alltoallv(
      @Nullable Object sendbuf,
      int sendoffset,
      int @Nullable [] sendcount,
      int @Nullable [] sdispls,
      @Nullable Datatype sendtype,
      @Nullable Object recvbuf,
      int recvoffset,
      int @Nullable [] recvcount,
      int @Nullable [] rdispls,
      @Nullable Datatype recvtype) {
    Spread sent =
        new VaryingSpread(new Items(sendbuf, sendoffset, 0, sendtype, "send"), sendcount, sdispls);
    Spread received =
        new VaryingSpread(new Items(recvbuf, recvoffset, 0, recvtype, "recv"), recvcount, rdispls);
    run("Alltoallv", comm -> Exchanges.of(comm, sendtype).allToAll(sent, received));
  }

  /** Gives the root the result of combining all ranks' items. */
  public void Reduce(
      @Nullable Object sendbuf,
      int sendoffset,
      @Nullable Object recvbuf,
      int recvoffset,
      int count,
      @Nullable Datatype datatype,
      @Nullable Op op,
      int root) {
    Items input = new Items(sendbuf, sendoffset, count, datatype, "send");
    Items output = new Items(recvbuf, recvoffset, count, datatype, "recv");
    run("Reduce", comm -> Exchanges.of(comm, datatype).reduce(input, output, given(op), root));
  }

  /** As {@link #Reduce}, and gives all ranks the result. */
  public void Allreduce(
      @Nullable Object sendbuf,
      int sendoffset,
      @Nullable Object recvbuf,
      int recvoffset,
      int count,
      @Nullable Datatype datatype,
      @Nullable Op op) {
    Items input = new Items(sendbuf, sendoffset, count, datatype, "send");
    Items output = new Items(recvbuf, recvoffset, count, datatype, "recv");
    run("Allreduce", comm -> Exchanges.of(comm, datatype).allReduce(input, output, given(op)));
  }

  /** As {@link #Reduce}, and gives each rank its block of the result. */
  public void Reduce_scatter(
      @Nullable Object sendbuf,
      int sendoffset,
      @Nullable Object recvbuf,
      int recvoffset,
      int @Nullable [] recvcounts,
      @Nullable Datatype datatype,
      @Nullable Op op) {
    Items input = new Items(sendbuf, sendoffset, 0, datatype, "send");
    Items output = new Items(recvbuf, recvoffset, 0, datatype, "recv");
    run(
        "Reduce_scatter",
        comm -> Exchanges.of(comm, datatype).reduceScatter(input, output, recvcounts, given(op)));
  }

  /** Gives each rank the result of combining the items of the ranks up to itself. */
  public void Scan(
      @Nullable Object sendbuf,
      int sendoffset,
      @Nullable Object recvbuf,
      int recvoffset,
      int count,
      @Nullable Datatype datatype,
      @Nullable Op op) {
    Items input = new Items(sendbuf, sendoffset, count, datatype, "send");
    Items output = new Items(recvbuf, recvoffset, count, datatype, "recv");
    run("Scan", comm -> Exchanges.of(comm, datatype).scan(input, output, given(op)));
  }

  private static Op given(@Nullable Op op) {
    return ErrorClass.OP.nonNull(op, "op");
  }
}
