package org.canele.coll.run;

import org.canele.Request;
import org.canele.Status;
import org.canele.coll.spi.Collective;
import org.canele.coll.spi.Membership;
import org.canele.coll.spi.Patient;
import org.canele.core.engine.Operation;
import org.canele.reduce.Reduction;
import org.jspecify.annotations.Nullable;

/** Takes the calls of one view of a group. Any thread may call any method. */
public final class Runner {
  /** A power of two. */
  private static final int PLANS_KEPT = 16;

  private final Context context;
  private final Membership members;
  private final Planning planning;
  private final Runs runs;

  // Plans do not change, so a race here costs at worst the writing of one again.
  private final @Nullable Plan[] plans = new Plan[PLANS_KEPT];
  private int oldestPlan;
  private int latestPlan;

  /** What a patient runner returns for each call; null in any other. */
  private @Nullable Request ended;

  /** Makes the runner of a group that has just been opened. */
  public Runner(Context context, Membership members, Planning planning, Runs runs) {
    this.context = context;
    this.members = members;
    this.planning = planning;
    this.runs = runs;
  }

  /** Returns what the group's views share. */
  public Context context() {
    return context;
  }

  /** Returns who takes part. */
  public Membership members() {
    return members;
  }

  /** Returns the runner of another view of the same group. */
  public Runner view(Membership seen) {
    return new Runner(context, seen, planning, runs);
  }

  /** Returns the runner of a view that {@link Patient} describes. */
  public Runner patient() {
    Operation operation = context.steps.newOperation("a collective");
    operation.succeed(new Status(context.self, 0, 0));
    Runner patient = view(members);
    patient.ended = operation;
    return patient;
  }

  /**
   * Makes a call on this thread.
   *
   * @param input a data, a list of them, or null, as is {@code output}
   */
  public void run(Collective kind, @Nullable Object input, @Nullable Object output, int root)
      throws InterruptedException {
    block(prepare(kind, input, output, root));
  }

  /** Makes a call that has a reduction. */
  public void reduce(
      Collective kind,
      @Nullable Object input,
      @Nullable Object output,
      int root,
      Reduction reduction,
      long @Nullable [] counts)
      throws InterruptedException {
    block(prepare(kind, input, output, root).reducing(reduction, counts));
  }

  /** Starts what {@link #run} does. */
  public Request start(Collective kind, @Nullable Object input, @Nullable Object output, int root) {
    return launch(prepare(kind, input, output, root));
  }

  /** Starts what {@link #reduce} does. */
  public Request startReduce(
      Collective kind,
      @Nullable Object input,
      @Nullable Object output,
      int root,
      Reduction reduction,
      long @Nullable [] counts) {
    return launch(prepare(kind, input, output, root).reducing(reduction, counts));
  }

  /** A run whose call is refused is not given back, and so needs no clearing. */
  private Run prepare(Collective kind, @Nullable Object input, @Nullable Object output, int root) {
    Run run = runs.take();
    run.call().set(kind, input, output, root, members.rank());
    return run;
  }

  private void block(Run run) throws InterruptedException {
    beginBlocking(run);
    Foreground.complete(run);
  }

  private void beginBlocking(Run run) {
    Plan plan = plan(run.call());
    run.call().borrow();
    run.begin(context, plan);
  }

  private Request launch(Run run) {
    if (ended != null) {
      beginBlocking(run);
      Foreground.completePatiently(run);
      return ended;
    }
    Plan plan = plan(run.call());
    run.call().requireShared();
    run.begin(context, plan);
    return Background.start(run, context.steps);
  }

  private Plan plan(Call call) {
    try {
      Plan plan = keptOrNew(call);
      if (plan.writesOutput()) {
        call.requireWritableOutput();
      }
      return plan;
    } catch (IllegalArgumentException wrong) {
      throw new IllegalArgumentException(
          "rank %d: cannot call %s on the group '%s': %s"
              .formatted(context.self, call.collective, context.name(), wrong.getMessage()),
          wrong);
    }
  }

  private Plan keptOrNew(Call call) {
    int edition = planning.edition();
    int latest = latestPlan;
    for (int i = 0; i < PLANS_KEPT; i++) {
      int slot = (latest + i) & (PLANS_KEPT - 1);
      Plan plan = plans[slot];
      if (plan != null && plan.edition() == edition && call.fits(plan.shape())) {
        latestPlan = slot;
        return plan;
      }
    }
    Plan plan = planning.plan(members, call.shape());
    int slot = oldestPlan;
    oldestPlan = (slot + 1) % PLANS_KEPT;
    plans[slot] = plan;
    return plan;
  }
}
