package org.canele.coll.run;

import org.canele.CaneleException;
import org.canele.CaneleException.Reason;
import org.canele.Status;
import org.jspecify.annotations.Nullable;

/**
 * Why a call failed.
 *
 * @param culprit the rank of the job where it began
 */
record Fault(Reason reason, int culprit, String message, @Nullable Throwable cause) {
  /** A message to or from {@code peer} failed, or could not be started. */
  static Fault ofMessage(int self, int peer, RuntimeException failure) {
    if (!(failure instanceof CaneleException ours)) {
      return ofMemory(self, failure);
    }
    return switch (ours.reason()) {
      case PEER_GONE -> gone(peer, ours);
      case TRUNCATED ->
          new Fault(Reason.TRUNCATED, self, "rank " + peer + " sent more than was expected", ours);
      default -> new Fault(ours.reason(), self, String.valueOf(ours.getMessage()), ours);
    };
  }

  static Fault ofMemory(int self, Throwable cause) {
    return new Fault(Reason.MEMORY, self, "its memory or its reduction threw " + cause, cause);
  }

  /** A message came, and was not the one that the schedule has. */
  static Fault ofArrival(int self, Status status, long tag, long size) {
    if (Tags.isNotice(status.tag())) {
      Reason reason = Tags.reason(status.tag());
      int culprit = Tags.culprit(status.tag());
      return reason == Reason.PEER_GONE
          ? gone(culprit, null)
          : new Fault(reason, culprit, "it failed on rank " + culprit + " (" + reason + ")", null);
    }
    String difference =
        status.tag() == tag
            ? " sent " + status.size() + " bytes where " + size + " were expected"
            : " is in another collective, or chose another algorithm: the members' calls differ";
    return new Fault(Reason.TRUNCATED, self, "rank " + status.source() + difference, null);
  }

  /** The call is past those that a member made before it left. */
  static Fault ofLimit(Limit limit) {
    if (limit.finalizing()) {
      String why = "rank " + limit.rank() + " has called Finalize without making this call";
      return new Fault(Reason.PEER_GONE, limit.rank(), why, null);
    }
    return limit.gone()
        ? gone(limit.rank(), null)
        : new Fault(
            Reason.PEER_GONE,
            limit.rank(),
            "rank %d has left the group before this call; close the group and open it again"
                .formatted(limit.rank()),
            null);
  }

  private static Fault gone(int rank, @Nullable CaneleException cause) {
    String detail = cause == null ? "" : " (" + cause.getMessage() + ")";
    return new Fault(Reason.PEER_GONE, rank, "rank " + rank + " has gone" + detail, cause);
  }
}
