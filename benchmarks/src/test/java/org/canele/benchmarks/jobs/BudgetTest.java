package org.canele.benchmarks.jobs;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;

class BudgetTest {
  private static final class Task implements Budget.Task {
    private final int seconds;
    int steps;

    Task(int seconds) {
      this.seconds = seconds;
    }

    @Override
    public boolean isRequired() {
      return steps == 0;
    }

    @Override
    public boolean isDone() {
      return steps == 20;
    }

    @Override
    public Duration step() {
      steps++;
      return Duration.ofSeconds(seconds);
    }
  }

  private final List<Task> tasks = List.of(new Task(1), new Task(4), new Task(30));

  private List<Integer> stepsWithin(int seconds) throws InterruptedException {
    new Budget(Duration.ofSeconds(seconds)).spendOn(tasks);
    return tasks.stream().map(task -> task.steps).toList();
  }

  @Test
  void theRequiredStepsAreTakenWithNoTime() throws Exception {
    assertThat(stepsWithin(0)).containsExactly(1, 1, 1);
  }

  @Test
  void theRestIsSharedEvenlyAndNotOverrun() throws Exception {
    assertThat(stepsWithin(30 + 12 + 14)).containsExactly(14, 3, 1);
  }

  @Test
  void timeToSpareIsNotSpent() throws Exception {
    assertThat(stepsWithin(10_000)).containsExactly(20, 20, 20);
  }
}
