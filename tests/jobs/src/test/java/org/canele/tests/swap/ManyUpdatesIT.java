package org.canele.tests.swap;

import static org.assertj.core.api.Assertions.assertThat;
import static org.canele.admin.wire.Order.Action.UPDATE;
import static org.canele.tests.swap.PuppetJob.BOTH;

import java.io.IOException;
import java.util.List;
import org.canele.admin.wire.Order;
import org.canele.tests.swap.rank.Resources;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.parallel.ResourceLock;

@EnabledOnOs(value = OS.LINUX, disabledReason = "descriptors and mappings are read from /proc")
@ResourceLock("the job of ManyUpdatesIT")
class ManyUpdatesIT {
  @RegisterExtension
  static final PuppetJob JOB =
      new PuppetJob("--drivers shm,tcp", "-J-XX:NativeMemoryTracking=summary");

  private static final int ROUNDS = Integer.getInteger("canele.update.rounds", 25);

  /** The engine's pool grows to the most packets, of 64 KiB, that were ever in use at once. */
  private static final long POOL_GROWTH_BYTES = 1 << 20;

  @Test
  void afterManyUpdatesNothingOfTheOldBuildsIsLeft() throws IOException {
    List<Order> updates =
        List.of(
            update("shm", "drivers-shm"),
            update("tcp", "drivers-tcp"),
            update("aggreg", "strategies-aggreg"),
            update("sendrecv", "sendrecv-provider"));
    updateAll(updates);
    List<Resources> before = JOB.ask("resources", "").stream().map(Resources::parse).toList();

    for (int i = 0; i < ROUNDS; i++) {
      updateAll(updates);
    }

    JOB.eventually(
        () ->
            assertThat(JOB.ask("loaders", "")).containsOnly("4 of " + 4 * (1 + ROUNDS) + " alive"));
    for (int rank : BOTH) {
      assertThat(before.get(rank).mappings()).as("mappings are seen").isPositive();
      JOB.eventually(
          () -> assertNoMore(Resources.parse(JOB.ask(rank, "resources", "")), before.get(rank)));
    }
  }

  private static void assertNoMore(Resources now, Resources before) {
    assertThat(now.threads()).as("threads").isLessThanOrEqualTo(before.threads());
    assertThat(now.descriptors()).as("descriptors").isLessThanOrEqualTo(before.descriptors());
    assertThat(now.mappings()).as("mappings").isLessThanOrEqualTo(before.mappings());
    assertThat(now.nativeBytes()).isLessThanOrEqualTo(before.nativeBytes() + POOL_GROWTH_BYTES);
  }

  /** Each new driver gets a rail before it goes. */
  private static void updateAll(List<Order> updates) throws IOException {
    updates.forEach(update -> JOB.order(update, BOTH));
    JOB.awaitRails("shm", "tcp");
  }

  private static Order update(String name, String artifact) throws IOException {
    return Order.of(UPDATE, name, JOB.jar(new Build(artifact).probed(name)));
  }
}
