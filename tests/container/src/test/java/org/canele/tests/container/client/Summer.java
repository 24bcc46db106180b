package org.canele.tests.container.client;

import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import org.canele.CaneleException;
import org.canele.Data;
import org.canele.coll.Group;
import org.canele.coll.Groups;
import org.canele.reduce.ElementType;
import org.canele.reduce.Operator;

/** A component with a group. As a service it starts a sum, and opens the group again if told to. */
public final class Summer implements Function<Long, CompletableFuture<String>>, Runnable {
  private final Groups groups;
  private Group group;

  public Summer(Groups groups) {
    this.groups = groups;
    group = groups.open("sums");
  }

  void deactivate() {
    group.close();
  }

  @Override
  public void run() {
    group.close();
    group = groups.open("sums");
  }

  /** Returns the sum, or the reason why there is none. */
  @Override
  public CompletableFuture<String> apply(Long value) {
    long[] sum = {value};
    return group
        .startAllReduce(Data.of(sum), Data.of(sum), Operator.SUM.on(ElementType.LONG))
        .toStage()
        .handle(
            (_, failure) ->
                failure == null
                    ? Long.toString(sum[0])
                    : ((CaneleException) failure).reason().toString())
        .toCompletableFuture();
  }
}
