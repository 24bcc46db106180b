package org.canele.launcher.runtime;

import java.util.stream.Stream;
import org.canele.control.directory.JobKeys;
import org.canele.core.engine.Engine;
import org.canele.core.engine.ServiceLocator;

/** The three arguments that MPJ Express's programs expect before their own. */
public final class MpjArguments {
  /** The system property that asks for them. */
  public static final String WANTED = JobKeys.PREFIX + "mpj";

  private MpjArguments() {}

  /** Returns what {@code main} gets. Only the engine knows the rank under every launcher. */
  static String[] before(String[] own) {
    if (!Boolean.getBoolean(WANTED)) {
      return own;
    }
    Engine engine = ServiceLocator.onClassPath().service(Engine.class);
    return Stream.concat(
            Stream.of(Integer.toString(engine.rank()), Integer.toString(engine.size()), "smpdev"),
            Stream.of(own))
        .toArray(String[]::new);
  }
}
