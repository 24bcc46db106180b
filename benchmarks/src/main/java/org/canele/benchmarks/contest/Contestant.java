package org.canele.benchmarks.contest;

import java.util.ArrayList;
import java.util.List;
import org.canele.benchmarks.work.Memory;
import org.canele.benchmarks.work.Transport;

/**
 * A library, set up for one transport.
 *
 * @param peer whether it is a C MPI
 * @param command starts two ranks, once the path of the socket with their orders is appended
 */
public record Contestant(String name, boolean peer, List<String> command) {
  /** Returns Canele with its default settings. */
  public static Contestant canele(String script, String jar, Transport transport, Memory memory) {
    var command = new ArrayList<>(List.of(script, "run", "-n", "2"));
    command.addAll(List.of("--drivers", transport.toString(), "-cp", jar));
    command.addAll(List.of("org.canele.benchmarks.Ranks", memory.toString(), "--orders"));
    return new Contestant("Canele " + memory, false, List.copyOf(command));
  }
}
