package mpi;

import org.canele.mpi.request.RequestSet;
import org.jspecify.annotations.Nullable;

/**
 * A send or a receive under way. A message reaches the program's array in the wait or test that
 * ends its request. In an array, null and a request that has ended are passed over.
 */
public sealed class Request permits Prequest {
  volatile @Nullable Transfer active;

  Request(@Nullable Transfer active) {
    this.active = active;
  }

  /** Waits for the end. */
  public Status Wait() {
    return Calls.get("Request.Wait", this::finish);
  }

  /** Returns the status, or null if the request has not ended. */
  public @Nullable Status Test() {
    return Calls.<@Nullable Status>get("Request.Test", () -> hasEnded() ? finish() : null);
  }

  /** Withdraws the request unless it has matched. It must still be waited for, tested or freed. */
  public void Cancel() {
    Calls.run(
        "Request.Cancel",
        () -> {
          Transfer now = checkedActive();
          if (now != null) {
            now.request().cancel();
          }
        });
  }

  /** Lets the operation go on with nobody to wait for it. Its failure then fails the job. */
  public void Free() {
    Calls.run(
        "Request.Free",
        () -> {
          Transfer now = checkedActive();
          if (now != null) {
            now.free();
          }
          active = null;
        });
  }

  /** Tells whether a wait or test has seen this end, or it has been freed. */
  public boolean Is_null() {
    return active == null;
  }

  /** Waits for one; its status has its index, which is UNDEFINED if none is active. */
  public static Status Waitany(@Nullable Request @Nullable [] requests) {
    return Calls.get(
        "Request.Waitany",
        () -> {
          Requests all = new Requests(requests);
          int index = all.set().any(true);
          return index < 0 ? Status.empty() : all.finish(index);
        });
  }

  /** As {@link #Waitany}, but returns null if none has ended or none is active. */
  public static @Nullable Status Testany(@Nullable Request @Nullable [] requests) {
    return Calls.<@Nullable Status>get(
        "Request.Testany",
        () -> {
          Requests all = new Requests(requests);
          int index = all.set().any(false);
          return index < 0 ? null : all.finish(index);
        });
  }

  /** Waits for all, and returns a status for each. */
  public static Status[] Waitall(@Nullable Request @Nullable [] requests) {
    return Calls.get("Request.Waitall", () -> new Requests(requests).finishAll());
  }

  /** As {@link #Waitall}, but returns null and changes nothing unless all have ended. */
  public static Status @Nullable [] Testall(@Nullable Request @Nullable [] requests) {
    return Calls.<Status @Nullable []>get(
        "Request.Testall",
        () -> {
          Requests all = new Requests(requests);
          return all.haveEnded() ? all.finishAll() : null;
        });
  }

  /**
   * Waits for at least one, and returns a status for each that has ended; null if none is active.
   */
  public static Status @Nullable [] Waitsome(@Nullable Request @Nullable [] requests) {
    return Calls.<Status @Nullable []>get(
        "Request.Waitsome",
        () -> {
          Requests all = new Requests(requests);
          RequestSet set = all.set();
          return set.isIdle() ? null : all.finishEach(set.some(true));
        });
  }

  /** Returns a status for each that has ended, which may be none. */
  public static Status[] Testsome(@Nullable Request @Nullable [] requests) {
    return Calls.get(
        "Request.Testsome",
        () -> {
          Requests all = new Requests(requests);
          return all.finishEach(all.set().some(false));
        });
  }

  private @Nullable Transfer checkedActive() {
    Library.session();
    return active;
  }

  final boolean hasEnded() {
    Transfer now = checkedActive();
    return now == null || now.request().test();
  }

  final Status finish() {
    Transfer now = checkedActive();
    try {
      return now == null ? Status.empty() : now.finish();
    } finally {
      active = null;
    }
  }

  /** Does nothing. It is empty so that the collector treats this like any other object. */
  @Override
  @SuppressWarnings({"removal", "Finalize"})
  public void finalize() {}
}
