package org.canele.coll.provider;

import java.util.Locale;

/** The ways to carry out a call. A program names one in lower case. */
enum Algorithm {
  BINOMIAL,
  BRUCK,
  DISSEMINATION,
  DOUBLING,
  HALVING,
  HOSTS,
  LINEAR,
  PAIRWISE,
  PIPELINE,
  RING;

  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT);
  }
}
