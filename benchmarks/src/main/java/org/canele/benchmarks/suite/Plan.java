package org.canele.benchmarks.suite;

import java.nio.file.Path;
import java.util.List;
import org.canele.benchmarks.work.Effort;
import org.canele.benchmarks.work.Transport;

/**
 * What the user asked for.
 *
 * @param peers whether to measure the C libraries too
 * @param output the directory for plots, which may not exist yet
 */
public record Plan(
    List<Topic> topics,
    List<Transport> transports,
    Effort effort,
    boolean quick,
    boolean showTurns,
    boolean peers,
    Path output) {
  /** Tells whether the topic of this name is to be measured. */
  public boolean has(String name) {
    return topics.stream().anyMatch(topic -> topic.name().equals(name));
  }

  /** Tells whether the topic of this name is to be measured over this transport. */
  public boolean has(String name, Transport transport) {
    return transports.contains(transport)
        && topics.stream()
            .anyMatch(topic -> topic.name().equals(name) && topic.transports().contains(transport));
  }
}
