package org.canele.tests.container;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.util.List;
import java.util.Map;
import org.canele.kit.Eventually;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The example component in stock containers, which start and stop as they please. */
class ExampleIT {
  static final String GREETER = "canele-examples-component";

  @RegisterExtension final Containers containers = new Containers();

  @ParameterizedTest
  @ValueSource(ints = {0, 1})
  void eitherMayStartFirstAndTheOtherMayRestart(int first) throws IOException {
    Pair pair = new Pair();
    int second = 1 - first;
    Container staying = start(pair.rank(first));

    for (int life = 1; life <= 2; life++) {
      Container visitor = start(pair.rank(second));
      visitor.awaitLogged(1, "got 'hello from rank " + first + "'");
      staying.awaitLogged(life, "rank " + second + " is here");
      staying.awaitLogged(life, "got 'hello from rank " + second + "'");

      visitor.close();
      staying.awaitLogged(life, "gate closed: rank " + second + " has finished");
    }
  }

  @Test
  void aWrongSecretIsLoggedAndCanBeCorrectedInPlace() throws IOException {
    Pair pair = new Pair();
    Container right = start(pair.rank(0));
    Container wrong = start(pair.rank(1, "canele.job.secret", "not the secret of this job"));

    wrong.awaitLogged(1, "WARN engine demo: rank 1: cannot reach rank 0");
    right.awaitLogged(0, "is here");

    wrong.configure("demo", pair.rank(1));
    right.awaitLogged(1, "got 'hello from rank 1'");
  }

  @Test
  void anIdleGuestUsesNoCpuAndAStoppedOneLeavesNoThread() throws IOException {
    Pair pair = new Pair();
    List<Container> both = List.of(start(pair.rank(0)), start(pair.rank(1)));
    both.forEach(container -> container.awaitLogged(1, "got 'hello"));
    assertThat(ourThreads()).isNotEmpty();

    Eventually.holds(
        () -> {
          List<Long> before = cpuTimes();
          Thread.sleep(300);
          assertThat(cpuTimes()).as("%s", ourThreads()).isEqualTo(before);
        });

    both.forEach(Container::close);
    Eventually.holds(() -> assertThat(ourThreads()).isEmpty());
  }

  @Test
  void theComponentsConfigurationPicksItsEngine() throws IOException {
    Pair pair = new Pair();
    Container container = containers.stock("canele-drivers-shm", GREETER);
    container.configurePid(
        "org.canele.examples.component.Greeter", Map.of("sendRecv.target", "(canele.name=b)"));
    container.configure("a", Map.of());
    container.awaitLogged(1, "engine a: started as rank 0 of 1");
    container.configure("b", pair.rank(1));

    start(pair.rank(0)).awaitLogged(1, "got 'hello from rank 1'");
  }

  private Container start(Map<String, Object> configuration) throws IOException {
    Container container = containers.stock("canele-drivers-shm", GREETER);
    container.configure("demo", configuration);
    container.awaitLogged(1, "INFO engine demo: started as rank");
    return container;
  }

  private static List<Thread> ourThreads() {
    return Thread.getAllStackTraces().keySet().stream()
        .filter(thread -> thread.getName().startsWith("canele-"))
        .toList();
  }

  private static List<Long> cpuTimes() {
    return ourThreads().stream()
        .map(thread -> ManagementFactory.getThreadMXBean().getThreadCpuTime(thread.threadId()))
        .sorted()
        .toList();
  }
}
