package org.canele.drivers.verbs;

import static java.util.stream.Collectors.joining;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.canele.drivers.verbs.fabric.LocalPort;

/** Which of a machine's ports become rails. */
final class PortChoice {
  private PortChoice() {}

  /** Returns the active ports among those named, in that order; with no names, among all. */
  static List<LocalPort> of(List<LocalPort> all, List<String> names) throws IOException {
    List<LocalPort> named = new ArrayList<>(names.isEmpty() ? all : List.of());
    for (String name : names) {
      List<LocalPort> matches =
          all.stream()
              .filter(port -> port.name().equals(name) || port.device().equals(name))
              .toList();
      if (matches.isEmpty()) {
        throw new IOException(
            VerbsSettings.PORTS
                + " names '"
                + name
                + "', which this machine does not have: "
                + describe(all));
      }
      named.addAll(matches);
    }
    List<LocalPort> active = named.stream().filter(LocalPort::isActive).distinct().toList();
    if (active.isEmpty()) {
      throw new IOException("no active port: " + describe(named));
    }
    return active;
  }

  private static String describe(List<LocalPort> ports) {
    return ports.stream().map(LocalPort::describe).collect(joining(", "));
  }
}
