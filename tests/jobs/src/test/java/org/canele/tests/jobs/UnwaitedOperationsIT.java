package org.canele.tests.jobs;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Ranks that end with one-sided operations or one-way calls that nobody has waited for. */
@Tag("thorough")
class UnwaitedOperationsIT {
  private static final String PROGRAM =
      """
      import org.canele.*;
      import org.canele.onesided.*;
      import org.canele.rpc.*;

      void main(String[] args) throws Exception {
        Domain domain = Domain.open("d");
        RpcChannel rpc = RpcChannel.open("r");
        LocalQueue queue = domain.openQueue(1, 10_000);
        domain.barrier();
        switch (args[0] + domain.rank()) {
          case "return0", "exit0" -> {
            for (int i = 0; i < 5000; i++) {
              domain.queue(1, 1).startAdd(Data.of(new byte[2000]));
            }
            if (args[0].equals("exit")) {
              System.exit(0);
            }
          }
          case "return1", "exit1" -> {
            int count = 0;
            while (count < 5000 && queue.poll(Duration.ofSeconds(10)).isPresent()) {
              count++;
            }
            IO.println(count + " entries");
          }
          case "put0" -> domain.attach(new RegionKey(1, 1, 0, 8)).put(0, new byte[8]);
          case "send0" -> {
            rpc.procedure(1, 7).send(Data.of(new byte[1]));
            domain.barrier();
          }
          // The send itself would fail if rank 1 had already ended.
          case "send1" -> domain.barrier();
          case "take1" -> queue.take();
          default -> {}
        }
      }
      """;

  @RegisterExtension final Shell shell = new Shell();

  private Result run(String what) throws Exception {
    shell.write("Unwaited.java", PROGRAM);
    return shell.canele(
        String.join(" ", "run -n 2", Shell.QUICK, "Unwaited.java", what).split(" "));
  }

  @ParameterizedTest
  @ValueSource(strings = {"return", "exit"})
  void entriesThatWereStartedAllArrive(String end) throws Exception {
    Result result = run(end);

    assertThat(result.lines()).containsExactly("5000 entries");
  }

  @ParameterizedTest
  @CsvSource({
    "put, the put to rank 1 failed",
    "send, without having handled 1 of the one-way calls of rank 0",
    "take, the wait for queue 1 of"
  })
  void whatCannotBeDoneFailsTheJob(String what, String words) throws Exception {
    Result result = run(what);

    assertThat(result.err()).contains(words);
    assertThat(result.status()).isNotZero();
  }
}
