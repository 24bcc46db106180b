package org.canele.drivers.tcp;

import java.io.Closeable;
import java.io.IOException;

/** Closing where a failure changes nothing: the descriptor is released either way. */
final class Quietly {
  private Quietly() {}

  static void close(Closeable resource) {
    try {
      resource.close();
    } catch (IOException ignored) {
      // What was not delivered, the engine sends again.
    }
  }
}
