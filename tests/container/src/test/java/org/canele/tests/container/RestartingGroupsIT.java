package org.canele.tests.container;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import org.canele.core.engine.Engine;
import org.canele.kit.Eventually;
import org.canele.tests.container.client.Summer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.osgi.framework.Bundle;

/** Components with a group, in two containers whose bundles restart. */
@Timeout(120)
class RestartingGroupsIT {
  private static final long STALE = 1_000_000;
  private static final String COMPONENT =
      """
      <scr:component xmlns:scr="http://www.osgi.org/xmlns/scr/v1.4.0" name="summer" immediate="true" init="1">
        <implementation class="%s"/>
        <service><provide interface="java.util.function.Function"/></service>
        <reference name="groups" interface="org.canele.coll.Groups"
            target="(canele.job.size=2)" parameter="0"/>
      </scr:component>
      """;

  @RegisterExtension final Containers containers = new Containers();

  private final List<Container> ranks = new ArrayList<>();
  private final List<Bundle> components = new ArrayList<>();

  @Test
  void noSumMixesTwoLivesAndOneReopeningIsEnough() throws Exception {
    startBoth();
    Random random = new Random(Long.getLong("canele.test.seed", 1));
    for (int round = 0; round < 12; round++) {
      assertInStep();
      int restarting = random.nextInt(2);
      int other = 1 - restarting;
      CompletableFuture<String> blocked = random.nextBoolean() ? sum(other, STALE) : null;

      restart(round % 3 == 2 ? ranks.get(restarting).bundle("coll") : components.get(restarting));

      assertThat((blocked == null ? sum(other, STALE) : blocked).get()).isEqualTo("PEER_GONE");
      if (round % 2 == 0) {
        ((Runnable) ranks.get(other).service(Function.class)).run();
      } else {
        restart(components.get(other));
      }
    }
    assertInStep();
    for (Container rank : ranks) {
      Engine engine = rank.service(Engine.class, "(canele.name=pair)");
      Eventually.holds(() -> assertThat(engine.status().waiting()).isEmpty());
      assertThat(engine.unreadFailures().summary()).isEmpty();
    }
  }

  @Test
  void afterBothRestartWithinACallTwoAndTwoAreFour() throws Exception {
    startBoth();
    assertInStep();
    CompletableFuture<String> unfinished = sum(0, STALE);

    components.get(0).stop();
    components.get(1).stop();
    components.get(1).start();
    components.get(0).start();

    assertThat(unfinished.get()).isEqualTo("CANCELLED");
    assertInStep();
  }

  private void startBoth() throws Exception {
    Pair pair = new Pair();
    byte[] jar =
        Jars.client(
            Summer.class,
            "org.canele,org.canele.coll,org.canele.reduce",
            COMPONENT.formatted(Summer.class.getName()));
    for (int rank = 0; rank < 2; rank++) {
      ranks.add(
          containers.sharingTheApi(
              Map.of(), "canele-reduce", "canele-coll", "canele-coll-provider"));
      ranks.getLast().configure("pair", pair.rank(rank));
      components.add(ranks.getLast().start("summer", jar));
    }
  }

  private static void restart(Bundle bundle) throws Exception {
    bundle.stop();
    bundle.start();
  }

  @SuppressWarnings("unchecked")
  private CompletableFuture<String> sum(int rank, long value) {
    return (CompletableFuture<String>) ranks.get(rank).service(Function.class).apply(value);
  }

  private void assertInStep() throws Exception {
    CompletableFuture<String> first = sum(0, 2);
    CompletableFuture<String> second = sum(1, 2);
    assertThat(List.of(first.get(), second.get())).containsExactly("4", "4");
  }
}
