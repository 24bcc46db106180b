package org.canele.tests.container.client;

import java.util.concurrent.FutureTask;
import java.util.function.Supplier;

/**
 * A component that runs an MPI program on a thread of its own. It calls by reflection, to serve
 * both packages named mpi. As a service it gives the program's result.
 */
public final class MpiProgram implements Supplier<FutureTask<String>> {
  private final FutureTask<String> program = new FutureTask<>(MpiProgram::run);

  public MpiProgram() {
    Thread.ofPlatform().daemon().start(program);
  }

  @Override
  public FutureTask<String> get() {
    return program;
  }

  private static String run() throws ReflectiveOperationException {
    Class<?> mpi = Class.forName("mpi.MPI");
    mpi.getMethod("Init", String[].class).invoke(null, (Object) new String[0]);
    Object world = mpi.getField("COMM_WORLD").get(null);
    call(world, "barrier|Barrier");
    String place = "rank " + call(world, "getRank|Rank") + " of " + call(world, "getSize|Size");
    mpi.getMethod("Finalize").invoke(null);
    return place;
  }

  private static Object call(Object target, String names) throws ReflectiveOperationException {
    for (var method : target.getClass().getMethods()) {
      if (method.getName().matches(names) && method.getParameterCount() == 0) {
        return method.invoke(target);
      }
    }
    throw new NoSuchMethodException(names);
  }
}
