package org.canele.benchmarks.contest;

import java.util.List;
import java.util.function.Predicate;
import org.canele.benchmarks.work.Workload;

/**
 * A library, set up for one transport.
 *
 * @param command starts the ranks, once the path of the socket with their orders is appended
 * @param enters which workloads it can do
 */
public record Contestant(
    String name, Role role, int ranks, List<String> command, Predicate<Workload> enters) {
  /** Makes a contestant that can do every workload. */
  public Contestant(String name, Role role, int ranks, List<String> command) {
    this(name, role, ranks, command, _ -> true);
  }

  /** Makes such a contestant of two ranks. */
  public Contestant(String name, Role role, List<String> command) {
    this(name, role, 2, command);
  }

  /** Tells whether it is a C MPI. */
  public boolean peer() {
    return role == Role.PEER;
  }

  /** Returns the last word of its name, which for Canele says where the messages are kept. */
  public String variant() {
    return name.substring(name.lastIndexOf(' ') + 1);
  }
}
