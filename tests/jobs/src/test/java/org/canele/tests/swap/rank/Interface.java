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
