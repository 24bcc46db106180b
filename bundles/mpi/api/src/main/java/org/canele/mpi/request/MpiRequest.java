package org.canele.mpi.request;

import java.util.function.Consumer;
import org.canele.CaneleException;
import org.canele.Request;
import org.canele.Status;
import org.canele.core.engine.Engine;
import org.canele.core.engine.Waits;
import org.canele.mpi.Communicator;
import org.canele.mpi.error.ErrorClass;
import org.jspecify.annotations.Nullable;

/** One operation under way. A binding's null, inactive and persistent requests hold none or one. */
public final class MpiRequest {
  /** What kind of operation it is. */
  public enum Kind {
    SEND,
    RECEIVE,
    /** It cannot be cancelled, and its status is empty. */
    COLLECTIVE,
    /** Cancelling it does nothing, and its status is the operation's own. */
    OTHER
  }

  private final Communicator communicator;
  private final Kind kind;
  private final @Nullable Request operation;
  private boolean cancelled;

  /** Whether Finalize is to check the message. */
  private boolean checked;

  /** Wraps the engine's request; null stands for one that was over at once, as with PROC_NULL. */
  public MpiRequest(Communicator communicator, Kind kind, @Nullable Request operation) {
    this.communicator = communicator;
    this.kind = kind;
    this.operation = operation;
  }

  /** Makes progress, and tells whether the operation has ended. */
  public boolean test() {
    return operation == null || operation.test();
  }

  /** Waits for the end, and throws if the operation failed. A cancelled one has not. */
  public void join() {
    dropCheck();
    try {
      if (operation != null) {
        Waits.joinUninterruptibly(operation);
      }
    } catch (CaneleException failure) {
      rethrowUnlessCancelled(failure);
    }
  }

  /** Waits as {@link #join} does, and returns the status. */
  public Status await() {
    if (operation == null) {
      return kind == Kind.RECEIVE ? Statuses.NO_PROCESS : Statuses.EMPTY;
    }
    dropCheck();
    try {
      Status status = Retries.uninterrupted(operation::await);
      return switch (kind) {
        case RECEIVE -> Statuses.among(communicator.peers(), status);
        case OTHER -> status;
        case SEND, COLLECTIVE -> Statuses.EMPTY;
      };
    } catch (CaneleException failure) {
      rethrowUnlessCancelled(failure);
      return Statuses.CANCELLED;
    }
  }

  private void rethrowUnlessCancelled(CaneleException failure) {
    // The end of the session cancels too, and that is no success.
    if (failure.reason() != CaneleException.Reason.CANCELLED || !communicator.session().isOpen()) {
      throw failure;
    }
  }

  /** Withdraws a send or receive unless it has matched. It must still be waited for or freed. */
  public void cancel() {
    if (kind == Kind.COLLECTIVE) {
      throw ErrorClass.REQUEST.error("a collective's request cannot be cancelled");
    }
    if (operation != null) {
      cancelled = operation.cancel();
    }
    if (cancelled) {
      dropCheck();
    }
  }

  /**
   * If the program neither waits for this receive nor frees it, has Finalize run {@code check} on
   * its status. That throws if a wait would have found the message unfit.
   */
  public void checkIfForgotten(Consumer<Status> check) {
    if (operation != null) {
      checked = true;
      communicator.session().orphans().checkIfForgotten(operation, check);
    }
  }

  private void dropCheck() {
    if (checked && operation != null) {
      checked = false;
      communicator.session().orphans().dropCheck(operation);
    }
  }

  /** Lets the operation go on with nobody to wait for it. Its failure then fails the job. */
  public void free() {
    if (operation != null) {
      communicator.session().orphans().adopt(this, operation);
    }
  }

  /** Frees a receive, whose message {@code store} hands to the program once it has come. */
  public void free(Runnable store) {
    dropCheck();
    if (operation != null) {
      communicator.session().orphans().adopt(this, operation, store);
    }
  }

  /** Tells whether a failure of this request is one that the program must hear of. */
  boolean losesDataBy(CaneleException failure) {
    return switch (failure.reason()) {
      // Finalize gives its own account of the sends that it withdraws.
      case CANCELLED -> kind == Kind.SEND && !cancelled && !communicator.session().isFinalized();
      // The receive had no message, or else its sender has failed the job already.
      case PEER_GONE, CLOSED -> kind != Kind.RECEIVE;
      default -> true;
    };
  }

  Kind kind() {
    return kind;
  }

  @Nullable Request operation() {
    return operation;
  }

  Engine engine() {
    return communicator.session().engine();
  }
}
