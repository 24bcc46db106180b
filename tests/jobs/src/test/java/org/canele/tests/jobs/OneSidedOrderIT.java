package org.canele.tests.jobs;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** Two ranks each put a flag and then get the other's, so at least one must see the other's put. */
class OneSidedOrderIT {
  private static final String PROGRAM =
      """
      import org.canele.onesided.*;

      void main() throws Exception {
        int rounds = 300_000;
        try (Domain domain = Domain.open("order")) {
          RemoteRegion shared = domain.exchange(domain.allocate(1024)).getFirst();
          byte[] missed = new byte[rounds];
          List<RemoteRegion> results = domain.exchange(domain.expose(ByteBuffer.wrap(missed)));
          int me = domain.rank();
          long[] word = {0};
          // On a busy machine each round may cost a turn of the scheduler.
          long endNs = System.nanoTime() + 8_000_000_000L;
          for (int round = 1; round <= rounds && System.nanoTime() < endNs; round++) {
            shared.fetchAndAdd(0, 1);
            do {
              shared.get(0, word);
            } while (word[0] < 2L * round && System.nanoTime() < endNs);
            word[0] = round;
            shared.put(256 + 256 * me, word);
            shared.get(512 - 256 * me, word);
            missed[round - 1] = (byte) (word[0] < round ? 1 : 0);
          }
          domain.barrier();
          byte[] theirs = new byte[rounds];
          results.get(1 - me).get(0, theirs);
          long both = IntStream.range(0, rounds).filter(i -> missed[i] + theirs[i] == 2).count();
          IO.println("direct " + shared.isDirect() + ", both missed " + both);
          domain.barrier();
        }
      }
      """;

  @RegisterExtension final Shell shell = new Shell();

  @Test
  void aGetDoesNotPassAnEarlierPutOnSharedMemory() throws Exception {
    assumeTrue(Runtime.getRuntime().availableProcessors() > 1, "a race needs two cores");
    shell.write("Order.java", PROGRAM);

    Result result = shell.canele("run", "-n", "2", "Order.java");

    assertThat(result.lines()).hasSize(2).containsOnly("direct true, both missed 0");
  }
}
