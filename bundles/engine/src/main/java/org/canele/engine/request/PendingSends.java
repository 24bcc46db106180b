package org.canele.engine.request;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The sends of one opening of a channel that have not ended, linked through the requests. */
public final class PendingSends {
  private @Nullable SendRequest newest;

  public boolean isEmpty() {
    return newest == null;
  }

  /** Returns a copy, oldest first. */
  public List<SendRequest> snapshot() {
    List<SendRequest> all = new ArrayList<>();
    for (SendRequest send = newest; send != null; send = send.older) {
      all.add(send);
    }
    return all.reversed();
  }

  /** Holds the send until it ends. */
  public void add(SendRequest send) {
    send.pendingIn = this;
    send.older = newest;
    if (newest != null) {
      newest.newer = send;
    }
    newest = send;
  }

  void remove(SendRequest send) {
    if (send.newer == null) {
      newest = send.older;
    } else {
      send.newer.older = send.older;
    }
    if (send.older != null) {
      send.older.newer = send.newer;
    }
    send.pendingIn = null;
    send.older = null;
    send.newer = null;
  }
}
