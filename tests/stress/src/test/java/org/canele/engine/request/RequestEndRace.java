package org.canele.engine.request;

import static org.openjdk.jcstress.annotations.Expect.ACCEPTABLE;
import static org.openjdk.jcstress.annotations.Expect.FORBIDDEN;

import java.lang.foreign.MemorySegment;
import java.lang.reflect.Proxy;
import org.canele.core.job.Job;
import org.canele.engine.progress.Backlog;
import org.canele.engine.progress.Progress;
import org.canele.engine.progress.Threads;
import org.canele.engine.progress.Work;
import org.openjdk.jcstress.annotations.Actor;
import org.openjdk.jcstress.annotations.JCStressTest;
import org.openjdk.jcstress.annotations.Outcome;
import org.openjdk.jcstress.annotations.State;
import org.openjdk.jcstress.infra.results.II_Result;

/** A program that finds a receive ended, which it may do without the lock, sees the message. */
@JCStressTest
@Outcome(id = "0, 0", expect = ACCEPTABLE, desc = "not ended yet")
@Outcome(id = "1, 7", expect = ACCEPTABLE, desc = "ended, with its data")
@Outcome(expect = FORBIDDEN, desc = "ended before its data")
@State
public class RequestEndRace {
  private static final MemorySegment MESSAGE = MemorySegment.ofArray(new byte[] {7});
  private static final RequestContext CONTEXT = idleEngine();

  private final byte[] memory = new byte[1];
  private final ReceiveRequest receive = new ReceiveRequest(CONTEXT);

  public RequestEndRace() {
    receive.use(memory, 0, 1, 0, true);
    receive.matched(0, 0, 1);
  }

  @Actor
  public void deliver() {
    CONTEXT.progress.locked(() -> receive.fill(MESSAGE, 0));
  }

  @Actor
  public void test(II_Result result) {
    boolean ended = receive.test();
    result.r1 = ended ? 1 : 0;
    result.r2 = ended ? memory[0] : 0;
  }

  private static RequestContext idleEngine() {
    Threads threads = new Threads(inert(Job.class), null, _ -> {});
    return new RequestContext(
        0, new Progress(inert(Work.class), inert(Backlog.class), true, threads), threads);
  }

  private static <T> T inert(Class<T> type) {
    return type.cast(
        Proxy.newProxyInstance(
            type.getClassLoader(),
            new Class<?>[] {type},
            (_, method, _) -> method.getReturnType() == int.class ? (Object) 0 : (Object) false));
  }
}
