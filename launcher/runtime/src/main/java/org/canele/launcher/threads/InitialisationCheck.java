package org.canele.launcher.threads;

import static java.lang.invoke.MethodType.methodType;

import java.lang.invoke.CallSite;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodHandles.Lookup;
import java.lang.invoke.MethodType;
import java.lang.invoke.MutableCallSite;

/**
 * The check in a {@link SharedProgram} that the calling rank has initialised a class.
 *
 * <p>Each rank fails the check once, perhaps after another has made the code hot. If the JIT had
 * seen that, it would keep the failing branch in the loop around the check, which made a stencil
 * three times slower. So each failure replaces the check with one that has a new profile.
 */
public final class InitialisationCheck {
  static final MethodType TYPE = methodType(void.class, RankStatics.class);

  private final MutableCallSite site = new MutableCallSite(TYPE);
  private final int index;
  private final MethodHandle passes;
  private final MethodHandle initialise;

  private InitialisationCheck(int index) throws ReflectiveOperationException {
    this.index = index;
    Lookup own = MethodHandles.lookup();
    passes = own.bind(this, "passes", TYPE.changeReturnType(boolean.class));
    initialise = own.bind(this, "initialise", TYPE);
    renew();
  }

  /** The bootstrap method of the check for the class with that index. */
  public static CallSite link(Lookup caller, String name, MethodType type, int index)
      throws ReflectiveOperationException {
    return new InitialisationCheck(index).site;
  }

  private void renew() {
    site.setTarget(MethodHandles.guardWithTest(passes, MethodHandles.empty(TYPE), initialise));
  }

  boolean passes(RankStatics rank) {
    return rank.initialised[index];
  }

  void initialise(RankStatics rank) {
    rank.initialise(index);
    // The check also fails while the class's own initialiser runs.
    if (passes(rank)) {
      renew();
    }
  }
}
