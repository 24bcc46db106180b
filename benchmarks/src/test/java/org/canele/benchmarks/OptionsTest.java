package org.canele.benchmarks;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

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
    Options options = Options.parse();
    assertThat(options.transports()).containsExactly(Transport.SHM, Transport.TCP);
    assertThat(options.rows(Transport.SHM))
        .hasToString("[latency, latency-64k, rate, bandwidth, shuffle]");
    assertThat(options.rows(Transport.TCP)).hasToString("[latency, rate, bandwidth]");
    assertThat(options.sweeps()).isTrue();
    assertThat(options.effort()).isEqualTo(Effort.FULL);
  }

  @Test
  void namedWorkloadsRunOnceEachInTheOrderOfTheTable() {
    Options options = Options.parse("rate,latency-64K", "rate", "-t", "SHM");
    assertThat(options.transports()).containsExactly(Transport.SHM);
    assertThat(options.rows(Transport.SHM)).containsExactly(Benchmark.LATENCY_64K, Benchmark.RATE);
    assertThat(options.sweeps()).isFalse();
  }

  @Test
  void aTransportWithNothingToMeasureIsLeftOut() {
    assertThat(Options.parse("shuffle").transports()).containsExactly(Transport.SHM);
  }

  @Test
  void repeatsOverrideThoseOfQuick() {
    assertThat(Options.parse("--quick", "--repeats", "77").effort())
        .isEqualTo(new Effort(Effort.QUICK.round(), Effort.QUICK.warmUpTurns(), 77));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = ';',
      value = {
        "latancy; [latency, latency-64k, rate, bandwidth, shuffle, sweep]",
        "rate latancy; [latency, latency-64k, rate, bandwidth, shuffle, sweep]",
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
    for (Benchmark benchmark : Benchmark.values()) {
      assertThat(help).contains("\n  " + benchmark + "  ");
    }
    assertThat(help).contains("Default: " + Effort.FULL.repeats());
  }
}
