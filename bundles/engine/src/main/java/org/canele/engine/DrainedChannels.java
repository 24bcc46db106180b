package org.canele.engine;

import java.util.LinkedHashMap;
import java.util.SequencedMap;
import org.canele.CaneleException;
import org.canele.core.engine.Engine;
import org.canele.core.engine.TagSpace;
import org.canele.engine.request.BaseRequest;

/** The channels whose messages are thrown away: see {@link Engine#drain}. */
final class DrainedChannels {
  private static final int MAX_DRAINED = 64;

  private final Engine engine;
  private final SequencedMap<String, TagSpace> newest = new LinkedHashMap<>();

  DrainedChannels(Engine engine) {
    this.engine = engine;
  }

  synchronized void add(String name) {
    TagSpace sink = newest.get(name);
    try {
      if (sink == null) {
        sink = engine.open(name, 0, false);
        sink.serve(0, true, this::drop);
      }
    } catch (CaneleException shuttingDown) {
      // The engine has dropped all messages already.
      return;
    }
    newest.putLast(name, sink);
    if (newest.size() > MAX_DRAINED) {
      newest.pollFirstEntry().getValue().close();
    }
  }

  private void drop(TagSpace.Claim claim) {
    engine.unreadFailures().disregard(claim.startReceive(BaseRequest.NO_MEMORY, 0, 0, 0));
  }
}
