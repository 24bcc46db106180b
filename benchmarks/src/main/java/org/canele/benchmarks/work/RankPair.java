package org.canele.benchmarks.work;

import java.io.IOException;
import java.util.List;

/** Two ranks that carry out orders together. */
public interface RankPair {
  /** Returns the answers of rank 0 and rank 1. */
  List<long[]> execute(Order order) throws IOException, InterruptedException;
}
