package org.canele.benchmarks.jobs;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class OutputTest {
  @Test
  void theResultAndTheLatenciesAreFoundAmongOtherLines() throws Exception {
    Output output =
        Output.parse("MPJ Express is started\nlatency 1 250.500\nlatency 2 1.2E7\nresult -42\n");

    assertThat(output.result()).isEqualTo("-42");
    assertThat(output.latencyNs()).isEqualTo(Map.of(1, 250.5, 2, 1.2e7));
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "result NaN", "result ", "no result 1", "result 1\nresult 1"})
  void anythingButOneNumberIsNoResult(String text) {
    assertThatThrownBy(() -> Output.parse(text))
        .isInstanceOf(IOException.class)
        .hasMessageContaining("results, not 1");
  }

  @ParameterizedTest
  @CsvSource({
    "2, 2, true",
    "2, 1, false",
    "21991364925606, 21991364925607, false",
    "4.142905153402437E7, 4.14290515340243900e+07, true",
    "4.142905153402437E7, 4.142905163402437E7, false",
    "1.5, -1.5, false",
    "0.0, 1.0E-300, false"
  })
  void onlyRoundingMayDiffer(String one, String other, boolean agree) throws Exception {
    assertThat(Output.parse("result " + one).agreesWith(Output.parse("result " + other)))
        .isEqualTo(agree);
  }

  @Test
  void aSweepWithASizeMissingDoesNotAgree() throws Exception {
    Output whole = Output.parse("latency 1 5\nlatency 2 6\nresult 7");

    assertThat(whole.agreesWith(Output.parse("latency 1 8\nlatency 2 9\nresult 7"))).isTrue();
    assertThat(whole.agreesWith(Output.parse("latency 1 5\nresult 7"))).isFalse();
  }
}
