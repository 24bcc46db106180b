package org.canele.tests.jobs;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.canele.tests.jobs.programs.Ending;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** How a rank's end looks to its peers and to the user. */
class EndingIT {
  @RegisterExtension final Shell shell = new Shell();

  @Test
  void whatARankSentOutlivesItAndTheNextReceiveFails() throws Exception {
    endInEachWay("shm", "return exit unfinished thread silent");
  }

  @Tag("thorough")
  @Test
  void soItDoesOverTcp() throws Exception {
    endInEachWay("tcp", "return exit unfinished");
  }

  private void endInEachWay(String driver, String ways) throws Exception {
    String[] hows = ways.split(" ");
    String options = "-n " + (hows.length + 1) + " --drivers " + driver;

    List<String> lines = shell.run(options, Ending.class, hows).lines();

    for (int rank = 1; rank <= hows.length; rank++) {
      String how = hows[rank - 1];
      String expected =
          how.equals("silent")
              ? "silent PEER_GONE: .*rank " + rank + " has exited.*"
              : how + " got 42 PEER_GONE: .*rank " + rank + ".*";
      assertThat(lines).anyMatch(line -> line.matches(expected), expected);
    }
  }

  @ParameterizedTest
  @CsvSource({"shm, 3", "tcp, 2"})
  void theFirstRankToFailGivesTheStatusAndItsLastWordsShow(String driver, int size)
      throws Exception {
    Result result = shell.run("-n " + size + " --drivers " + driver, Ending.class, "abort");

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
