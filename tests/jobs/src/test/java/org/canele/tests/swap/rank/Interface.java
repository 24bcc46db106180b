package org.canele.tests.swap.rank;

import java.util.Locale;
import java.util.function.Supplier;

/** The interfaces whose providers are updated under their handles, by their short names. */
public enum Interface {
  MPI(HeldMpi::new),
  ONESIDED(HeldOneSided::new),
  RPC(HeldRpc::new),
  PACK(HeldPack::new),
  SENDRECV(HeldSendRecv::new),
  COLL(HeldColl::new),
  MCAST(HeldMcast::new);

  /** What some texts begin with in the build that a {@link Held} finishes under. */
  public static final String NEW_WORDS = "says the new build: ";

  private final Supplier<Held> held;

  Interface(Supplier<Held> held) {
    this.held = held;
  }

  /** Returns the name that {@code canele ctl} takes. */
  public String shortName() {
    return name().toLowerCase(Locale.ROOT);
  }

  Held newHeld() {
    return held.get();
  }
}
