package org.canele.onesided.handle;

import java.util.ArrayList;
import java.util.List;
import org.canele.Request;
import org.canele.core.engine.Engine;
import org.canele.core.engine.TagSpace;
import org.canele.onesided.RegionKey;

/** The calls that all ranks of a domain make together, on a channel of the domain's own. */
record Meetings(Engine engine, TagSpace space) {
  private static final long KEY_TAG = 0;
  private static final long BARRIER_TAG = 1;

  List<RegionKey> exchange(RegionKey own) throws InterruptedException {
    byte[] bytes = own.toBytes();
    List<Request> sends = new ArrayList<>();
    for (int peer = 0; peer < engine.size(); peer++) {
      sends.add(space.startSend(peer, KEY_TAG, bytes, 0, bytes.length, 0, false));
    }
    List<RegionKey> keys = new ArrayList<>();
    byte[] received = new byte[RegionKey.BYTES];
    for (int peer = 0; peer < engine.size(); peer++) {
      space.receive(peer, KEY_TAG, false, received, 0, received.length, 0);
      keys.add(RegionKey.of(received));
    }
    Request.awaitAll(sends);
    return keys;
  }

  void barrier() throws InterruptedException {
    byte[] nothing = {};
    int size = engine.size();
    for (int distance = 1; distance < size; distance *= 2) {
      space.send((engine.rank() + distance) % size, BARRIER_TAG, nothing, 0, 0, 0, false);
      space.receive(
          Math.floorMod(engine.rank() - distance, size), BARRIER_TAG, false, nothing, 0, 0, 0);
    }
  }

  void close() {
    space.close();
  }
}
