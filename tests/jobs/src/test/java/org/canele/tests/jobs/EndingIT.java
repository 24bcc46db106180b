package org.canele.tests.jobs;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.canele.tests.jobs.programs.Ending;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** How a rank's end looks to its peers and to the user. */
class EndingIT {
  @RegisterExtension final Shell shell = new Shell();

  @ParameterizedTest
  @CsvSource({
    "shm,return",
    "tcp,return",
    "shm,exit",
    "tcp,exit",
    "shm,unfinished",
    "tcp,unfinished",
    "shm,thread"
  })
  void whatARankSentOutlivesItAndTheNextReceiveFails(String driver, String how) throws Exception {
    List<String> lines = shell.run("-n 2 --drivers " + driver, Ending.class, how).lines();

    assertThat(lines).hasSize(2).startsWith("got 42");
    assertThat(lines.getLast()).startsWith("PEER_GONE").contains("rank 1");
  }

  @Test
  void aReceiveFromARankThatExitedWithoutAWordFails() throws Exception {
    assertThat(shell.run("-n 2", Ending.class, "silent").lines())
        .singleElement()
        .asString()
        .contains("PEER_GONE", "rank 1 has exited");
  }

  @ParameterizedTest
  @ValueSource(strings = {"shm", "tcp"})
  void theFirstRankToFailGivesTheStatusAndItsLastWordsShow(String driver) throws Exception {
    Result result = shell.run("-n 3 --drivers " + driver, Ending.class, "abort");

    assertThat(result.status()).isEqualTo(7);
    assertThat(result.out()).doesNotContain("PEER_GONE");
    assertThat(result.err().lines())
        .containsExactly(
            "last words", "canele: rank 1 ended with status 7, so the job was stopped");
  }

  @Test
  void anExceptionFromMainEndsTheJobEvenWithAThreadRunning() throws Exception {
    Result result = shell.run("-n 2", Ending.class, "throw");

    assertThat(result.status()).isEqualTo(1);
    assertThat(result.err())
        .startsWith("Exception in thread \"main\" java.lang.IllegalStateException: thrown on")
        .contains("rank 1 ended with status 1");
  }
}
