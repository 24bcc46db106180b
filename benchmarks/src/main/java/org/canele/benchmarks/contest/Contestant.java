package org.canele.benchmarks.contest;

import java.util.List;

/**
 * A library, set up for one transport.
 *
 * @param peer whether it is a C MPI
 * @param command starts the ranks, once the path of the socket with their orders is appended
 */
public record Contestant(String name, boolean peer, int ranks, List<String> command) {
  /** Makes a contestant of two ranks. */
  public Contestant(String name, boolean peer, List<String> command) {
    this(name, peer, 2, command);
  }
}
