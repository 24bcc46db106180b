package org.canele.tests.jobs.programs;

import java.lang.management.ManagementFactory;
import java.nio.file.Path;
import java.util.List;
import org.canele.core.engine.Engine;
import org.canele.core.engine.ServiceLocator;

/** Prints what reached the rank. */
public final class Describe {
  void main(String[] args) {
    Engine engine = ServiceLocator.onClassPath().service(Engine.class);
    IO.println("rank " + engine.rank() + " of " + engine.size());
    IO.println("arguments " + List.of(args));
    IO.println("property " + System.getProperty("greeting"));
    IO.println("directory " + Path.of("").toAbsolutePath());
    IO.println("drivers " + engine.drivers().stream().map(d -> d.name()).sorted().toList());
    IO.println("strategy " + engine.strategy().orElseThrow());
    IO.println("collector " + ManagementFactory.getGarbageCollectorMXBeans().getLast().getName());
    IO.println("processors " + Runtime.getRuntime().availableProcessors());
    IO.println("heap " + Runtime.getRuntime().maxMemory());
  }
}
