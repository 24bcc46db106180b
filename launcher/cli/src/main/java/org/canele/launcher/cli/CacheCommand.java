package org.canele.launcher.cli;

import java.io.IOException;
import java.util.List;
import org.canele.launcher.cache.CacheMaker;
import org.canele.launcher.syntax.Syntax;

/** {@code canele cache}. */
final class CacheCommand implements Command {
  @Override
  public Syntax syntax() {
    return new Syntax(
        "canele cache",
        "Make the start-up cache now, and wait for it.",
        "Jobs have it made in the background if it is missing.");
  }

  @Override
  public int call(List<String> operands) throws IOException, InterruptedException {
    Command.requireNone(operands);
    new CacheMaker(Installation.cache()).make();
    return 0;
  }
}
