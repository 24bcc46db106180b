package org.canele.benchmarks;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import org.canele.benchmarks.suite.Plan;
import org.canele.benchmarks.suite.Topic;
import org.canele.benchmarks.work.Benchmark;
import org.canele.benchmarks.work.Effort;
import org.canele.benchmarks.work.Transport;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import picocli.CommandLine.ParameterException;

class OptionsTest {
  @Test
  void theDefaultIsEightRowsAndTheSweep() {
    Plan plan = Options.parse().plan();
    assertThat(plan.transports()).containsExactly(Transport.SHM, Transport.TCP);
    assertThat(PointToPoint.rows(plan, Transport.SHM))
        .hasToString("[latency, latency-64k, rate, bandwidth, shuffle]");
    assertThat(PointToPoint.rows(plan, Transport.TCP)).hasToString("[latency, rate, bandwidth]");
    assertThat(plan.has("sweep")).isTrue();
    assertThat(plan.effort()).isEqualTo(Effort.FULL);
  }

  @Test
  void namedWorkloadsRunOnceEachInTheOrderOfTheTable() {
    Plan plan = Options.parse("rate,latency-64K", "rate", "-t", "SHM").plan();
    assertThat(plan.transports()).containsExactly(Transport.SHM);
    assertThat(PointToPoint.rows(plan, Transport.SHM))
        .containsExactly(Benchmark.LATENCY_64K, Benchmark.RATE);
    assertThat(plan.has("sweep")).isFalse();
  }

  @Test
  void aTransportWithNothingToMeasureIsLeftOut() {
    assertThat(Options.parse("shuffle").plan().transports()).containsExactly(Transport.SHM);
  }

  @Test
  void repeatsOverrideThoseOfQuick() {
    assertThat(Options.parse("--quick", "--repeats", "77").plan().effort())
        .isEqualTo(new Effort(Effort.QUICK.round(), Effort.QUICK.warmUpTurns(), 77));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = ';',
      value = {
        "latancy; latency, latency-64k, rate, bandwidth, shuffle, sweep",
        "rate latancy; latency, latency-64k, rate, bandwidth, shuffle, sweep",
        "-t udp; is not one of [shm, tcp]",
        "--repeats 0; at least 1",
        "--fast; --fast",
        "shuffle -t tcp; nothing to measure",
        "sweep --no-plot; nothing to measure"
      })
  void badArgumentsAreRefusedWithTheCause(String arguments, String cause) {
    assertThatThrownBy(() -> Options.parse(arguments.split(" ")))
        .isInstanceOf(ParameterException.class)
        .hasMessageContaining(cause);
  }

  @Test
  void theHelpExplainsEveryWorkload() {
    String help = Options.usage();
    for (Topic topic : Suites.topics()) {
      assertThat(help).contains("\n  " + topic + "  ");
    }
    assertThat(Suites.topics()).extracting(Topic::name).doesNotHaveDuplicates();
    assertThat(help).contains("Default: " + Effort.FULL.repeats());
  }
}
