package org.canele.mpi.request;

import java.util.ArrayList;
import java.util.List;

/** Requests that were freed while under way. Holding one keeps its communicator's channel open. */
public final class Orphans {
  private static final int FEWEST_SWEPT = 16;

  private final List<MpiRequest> requests = new ArrayList<>();
  private int sweepAt = FEWEST_SWEPT;

  synchronized void adopt(MpiRequest request) {
    requests.add(request);
    if (requests.size() >= sweepAt) {
      requests.removeIf(MpiRequest::test);
      sweepAt = Math.max(FEWEST_SWEPT, 2 * requests.size());
    }
  }
}
