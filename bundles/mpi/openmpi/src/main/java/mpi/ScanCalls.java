package mpi;

import static mpi.Arguments.items;
import static mpi.Arguments.received;
import static mpi.Arguments.reduction;
import static mpi.Arguments.sent;

import java.nio.Buffer;
import org.jspecify.annotations.Nullable;

/** {@link Intracomm}'s prefix reductions. */
abstract sealed class ScanCalls extends Comm permits Intracomm {
  ScanCalls(Handling handling, String name) {
    super(handling, name);
  }

  /** Gives each rank the items of the ranks up to itself, combined. */
  public void scan(
      @Nullable Object sendbuf,
      @Nullable Object recvbuf,
      int count,
      @Nullable Datatype type,
      @Nullable Op op)
      throws MPIException {
    scan(sendbuf, recvbuf, (long) count, type, op);
  }

  /** The same, with a long count. */
  public void scan(
      @Nullable Object sendbuf,
      @Nullable Object recvbuf,
      long count,
      @Nullable Datatype type,
      @Nullable Op op)
      throws MPIException {
    await(
        "scan",
        c ->
            c.scan(
                sent(sendbuf, count, type),
                received(recvbuf, count, type),
                reduction(op, type, sendbuf),
                false));
  }

  /** Starts what {@code scan} does with these arguments. */
  public Request iScan(
      @Nullable Buffer sendbuf,
      @Nullable Buffer recvbuf,
      int count,
      @Nullable Datatype type,
      @Nullable Op op)
      throws MPIException {
    return iScan(sendbuf, recvbuf, (long) count, type, op);
  }

  /** The same, with any memory and a long count. */
  public Request iScan(
      @Nullable Object sendbuf,
      @Nullable Object recvbuf,
      long count,
      @Nullable Datatype type,
      @Nullable Op op)
      throws MPIException {
    return start(
        "iScan",
        c ->
            c.scan(
                sent(sendbuf, count, type),
                received(recvbuf, count, type),
                reduction(op, type, sendbuf),
                false));
  }

  /** Scans in place. */
  public void scan(@Nullable Object buf, int count, @Nullable Datatype type, @Nullable Op op)
      throws MPIException {
    scan(buf, (long) count, type, op);
  }

  /** The same, with a long count. */
  public void scan(@Nullable Object buf, long count, @Nullable Datatype type, @Nullable Op op)
      throws MPIException {
    await("scan", c -> c.scan(null, items(buf, count, type), reduction(op, type, buf), false));
  }

  /** Starts what {@code scan} does with these arguments. */
  public Request iScan(@Nullable Buffer buf, int count, @Nullable Datatype type, @Nullable Op op)
      throws MPIException {
    return iScan(buf, (long) count, type, op);
  }

  /** The same, with any memory and a long count. */
  public Request iScan(@Nullable Object buf, long count, @Nullable Datatype type, @Nullable Op op)
      throws MPIException {
    return start(
        "iScan", c -> c.scan(null, items(buf, count, type), reduction(op, type, buf), false));
  }

  /** Gives each rank the items of the ranks before it, combined. Rank 0 gets nothing. */
  public void exScan(
      @Nullable Object sendbuf,
      @Nullable Object recvbuf,
      int count,
      @Nullable Datatype type,
      @Nullable Op op)
      throws MPIException {
    exScan(sendbuf, recvbuf, (long) count, type, op);
  }

  /** The same, with a long count. */
  public void exScan(
      @Nullable Object sendbuf,
      @Nullable Object recvbuf,
      long count,
      @Nullable Datatype type,
      @Nullable Op op)
      throws MPIException {
    await(
        "exScan",
        c ->
            c.scan(
                sent(sendbuf, count, type),
                received(recvbuf, count, type),
                reduction(op, type, sendbuf),
                true));
  }

  /** Starts what {@code exScan} does with these arguments. */
  public Request iExScan(
      @Nullable Buffer sendbuf,
      @Nullable Buffer recvbuf,
      int count,
      @Nullable Datatype type,
      @Nullable Op op)
      throws MPIException {
    return iExScan(sendbuf, recvbuf, (long) count, type, op);
  }

  /** The same, with any memory and a long count. */
  public Request iExScan(
      @Nullable Object sendbuf,
      @Nullable Object recvbuf,
      long count,
      @Nullable Datatype type,
      @Nullable Op op)
      throws MPIException {
    return start(
        "iExScan",
        c ->
            c.scan(
                sent(sendbuf, count, type),
                received(recvbuf, count, type),
                reduction(op, type, sendbuf),
                true));
  }

  /** Scans the ranks before, in place. */
  public void exScan(@Nullable Object buf, int count, @Nullable Datatype type, @Nullable Op op)
      throws MPIException {
    exScan(buf, (long) count, type, op);
  }

  /** The same, with a long count. */
  public void exScan(@Nullable Object buf, long count, @Nullable Datatype type, @Nullable Op op)
      throws MPIException {
    await("exScan", c -> c.scan(null, items(buf, count, type), reduction(op, type, buf), true));
  }

  /** Starts what {@code exScan} does with these arguments. */
  public Request iExScan(@Nullable Buffer buf, int count, @Nullable Datatype type, @Nullable Op op)
      throws MPIException {
    return iExScan(buf, (long) count, type, op);
  }

  /** The same, with any memory and a long count. */
  public Request iExScan(@Nullable Object buf, long count, @Nullable Datatype type, @Nullable Op op)
      throws MPIException {
    return start(
        "iExScan", c -> c.scan(null, items(buf, count, type), reduction(op, type, buf), true));
  }
}
