package org.canele.launcher.runtime;

import org.canele.MemorySpace;
import org.canele.core.engine.ServiceLocator;
import org.jspecify.annotations.Nullable;

/** Finds services in the process's embedded framework. {@code ServiceLoader} makes instances. */
public final class EmbeddedLocator implements ServiceLocator {
  @Override
  public MemorySpace space(String name) {
    return Rank.OF_THIS_PROCESS.containerForProgram().space(name);
  }

  @Override
  public <T> T service(Class<T> type) {
    return Rank.OF_THIS_PROCESS.containerForProgram().service(type);
  }

  @Override
  public void abort(int status) {
    Rank.OF_THIS_PROCESS.exit().abort(status);
  }

  @Override
  public void owe(@Nullable String duty) {
    Rank.OF_THIS_PROCESS.exit().owe(duty);
  }
}
