package org.canele.tests.container;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.extension.AfterEachCallback;
import org.junit.jupiter.api.extension.ExtensionContext;

/** The frameworks of one test. Pax Exam has no runner for JUnit 5, so this is one. */
final class Containers implements AfterEachCallback {
  private final List<Container> started = new ArrayList<>();

  /** Starts a framework that gets nothing of Canele from the class path. */
  Container stock(String... moreBundles) throws IOException {
    started.add(new Container(Map.of(), List.of(), List.of(moreBundles)));
    return started.getLast();
  }

  /** Starts one that shares the API with the test, as the launcher's does with a program. */
  Container sharingTheApi(Map<String, String> properties, String... moreBundles)
      throws IOException {
    started.add(
        new Container(
            properties,
            List.of("canele-core", "canele-internal", "canele-sendrecv"),
            List.of(moreBundles)));
    return started.getLast();
  }

  @Override
  public void afterEach(ExtensionContext context) {
    started.forEach(Container::close);
  }
}
