package org.canele.tests.container;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.canele.core.engine.Engine;
import org.junit.jupiter.api.extension.AfterEachCallback;
import org.junit.jupiter.api.extension.BeforeEachCallback;
import org.junit.jupiter.api.extension.ExtensionContext;

/** A job of two frameworks for each test. Pax Exam has no runner for JUnit 5, so this is one. */
final class TwoContainers implements BeforeEachCallback, AfterEachCallback {
  private final List<Container> containers = new ArrayList<>();
  private Path sockets;

  Container rank(int rank) {
    return containers.get(rank);
  }

  @Override
  public void beforeEach(ExtensionContext context) throws IOException {
    sockets = Files.createTempDirectory("canele");
    String peers = "unix:" + sockets.resolve("0") + ",unix:" + sockets.resolve("1");
    String secret = UUID.randomUUID().toString();
    for (String rank : List.of("0", "1")) {
      containers.add(
          new Container(
              Map.of(
                  "canele.job.rank",
                  rank,
                  "canele.job.peers",
                  peers,
                  "canele.job.secret",
                  secret)));
    }
  }

  @Override
  public void afterEach(ExtensionContext context) throws IOException {
    try {
      // Before the frameworks stop, which takes the drivers away before the engines.
      for (Container container : containers) {
        assertThat(container.service(Engine.class).shutdown(Duration.ofSeconds(20))).isTrue();
      }
    } finally {
      containers.forEach(Container::close);
    }
    // This fails if a rank has left its socket behind.
    Files.delete(sockets);
  }
}
