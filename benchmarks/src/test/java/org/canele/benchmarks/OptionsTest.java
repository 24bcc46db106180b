package org.canele.benchmarks;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import org.canele.benchmarks.suite.Plan;
import org.canele.benchmarks.suite.Topic;
import org.canele.benchmarks.twosided.PointToPoint;
import org.canele.benchmarks.twosided.Sweep;
import org.canele.benchmarks.work.Benchmark;
import org.canele.benchmarks.work.Effort;
import org.canele.benchmarks.work.Memory;
import org.canele.benchmarks.work.Row;
import org.canele.benchmarks.work.Transport;
import org.canele.core.driver.PacketWrapper;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import picocli.CommandLine.ParameterException;

class OptionsTest {
  @Test
  void theDefaultIsEightRowsAndTheSweep() {
    Plan plan = Options.parse().plan();
    assertThat(plan.transports()).containsExactly(Transport.SHM, Transport.TCP);
    assertThat(PointToPoint.rows(plan, Transport.SHM)).hasSize(5);
    assertThat(PointToPoint.rows(plan, Transport.TCP))
        .extracting(Row::title)
        .containsExactly("latency, 8 B", "rate", "bandwidth");
    assertThat(plan.has("sweep")).isTrue();
    assertThat(plan.effort()).isEqualTo(Effort.FULL);
  }

  @Test
  void onlyTheFirstSuiteOfTheDefaultHasEveryVariant() {
    assertThat(Options.parse().plan().memories()).containsExactly(Memory.DIRECT, Memory.HEAP);
    Plan later = Options.parse().plan().afterFirstSuite();
    assertThat(later.memories()).containsExactly(Memory.DIRECT);
    assertThat(later.mpiOnly()).isTrue();

    Plan named = Options.parse("rate", "sweep").plan();
    assertThat(named.afterFirstSuite()).isEqualTo(named);
  }

  @Test
  void theDefaultBeginsWithWholeJobsWithinABudget() {
    assertThat(Options.parse().plan().topics().getFirst().name()).isEqualTo("jobs");
    assertThat(Options.parse().plan().budgeted()).isTrue();
    assertThat(Options.parse("jobs", "--repeats", "3").plan().budgeted()).isFalse();
  }

  @Test
  void furtherWorkloadsRunOnlyWhenAskedFor() {
    assertThat(Options.parse().plan().has("swap")).isFalse();
    assertThat(Options.parse("swap").plan().has("swap")).isTrue();
    assertThat(Options.parse("--all").plan().topics()).isEqualTo(Suites.topics());
  }

  @Test
  void namedWorkloadsRunOnceEachInTheOrderOfTheTable() {
    Plan plan = Options.parse("rate,latency-64K", "rate", "-t", "SHM").plan();
    assertThat(plan.transports()).containsExactly(Transport.SHM);
    assertThat(PointToPoint.rows(plan, Transport.SHM))
        .containsExactly(Benchmark.LATENCY_64K.row(), Benchmark.RATE.row());
    assertThat(plan.has("sweep")).isFalse();
  }

  @Test
  void aTransportWithNothingToMeasureIsLeftOut() {
    assertThat(Options.parse("shuffle").plan().transports()).containsExactly(Transport.SHM);
  }

  @Test
  void theSweepSpansTheWholeRangeAndBothSidesOfTheEagerLimits() {
    assertThat(Sweep.sizes(Transport.SHM))
        .startsWith(0)
        .contains(16_384, 16_385, 131_072, 131_073)
        .endsWith(16 << 20);
    assertThat(Sweep.sizes(Transport.TCP))
        .contains(63 << 10, PacketWrapper.MOST_PACKET_BYTES, 262_144, 262_145);
  }

  @Test
  void optionsForTheRanksStayWhole() {
    assertThat(
            Options.parse("-J-Xlog:gc,safepoint", "-J-Dx=y", "-Dcanele.drivers=a, b")
                .plan()
                .runOptions())
        .containsExactly("-J-Xlog:gc,safepoint", "-J-Dx=y", "-Dcanele.drivers=a, b");
  }

  @Test
  void repeatsOverrideThoseOfQuick() {
    assertThat(Options.parse("--quick", "--repeats", "77").plan().effort())
        .isEqualTo(
            new Effort(Effort.QUICK.round(), Effort.QUICK.rounds(), Effort.QUICK.warmUp(), 77));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = ';',
      value = {
        "latancy; latency, latency-64k, rate, bandwidth, shuffle, tail, sweep",
        "rate latancy; latency, latency-64k, rate, bandwidth, shuffle, tail, sweep",
        "-t udp; is not one of [shm, tcp]",
        "--repeats 0; at least 1",
        "--fast; --fast",
        "--all rate; --all takes no workload",
        "shuffle -t tcp; nothing to measure",
        "--memory stack; is not one of [direct, heap]",
        "--row rate; --row needs a workload",
        "rate --sizes 8; --sizes is for the sweep",
        "sweep --sizes 8,-1; from 0 to 67108864",
        "sweep --sizes 67108865; from 0 to 67108864",
        "sweep --sizes 16k; is not an int"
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
