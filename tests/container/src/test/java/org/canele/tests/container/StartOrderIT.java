package org.canele.tests.container;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.FutureTask;
import org.canele.kit.Eventually;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.osgi.framework.AllServiceListener;
import org.osgi.framework.BundleException;
import org.osgi.framework.InvalidSyntaxException;

/**
 * A container starts bundles on one thread, and activates components on it too. If a component were
 * given an interface before its provider, it would wait for a bundle that only it keeps from
 * starting.
 */
class StartOrderIT {
  private static final List<String> SERVICES =
      List.of(
          "sendrecv.SendRecv",
          "pack.Pack",
          "rpc.Rpc",
          "mcast.Multicasts",
          "coll.Groups",
          "onesided.OneSided",
          "mpi.Mpi");

  @RegisterExtension final Containers containers = new Containers();

  @Test
  void aComponentThatCommunicatesAsItStartsMayComeBeforeTheProvider() throws Exception {
    Pair pair = new Pair();
    Container late = containers.stock(ExampleIT.GREETER);
    stop(late, "sendrecv");
    late.configure("demo", pair.rank(0));
    late.awaitLogged(1, "engine demo: started");

    late.bundle("sendrecv").start();
    late.bundle("sendrecv.provider").start();

    containers.stock(ExampleIT.GREETER).configure("demo", pair.rank(1));
    late.awaitLogged(1, "got 'hello from rank 1'");
  }

  @Test
  void aServiceComesWithTheProvidersThatItNeedsAndStaysWhileTheyChange() throws Exception {
    Container container =
        containers.stock(
            "canele-reduce",
            "canele-pack",
            "canele-pack-provider",
            "canele-rpc",
            "canele-rpc-provider",
            "canele-mcast",
            "canele-mcast-provider",
            "canele-coll",
            "canele-coll-provider",
            "canele-onesided",
            "canele-onesided-provider",
            "canele-mpi",
            "canele-mpi-provider");
    Eventually.holds(() -> assertThat(offered(container)).isEqualTo(SERVICES));
    for (String service : SERVICES) {
      stop(container, bundleOf(service));
    }

    for (int i = 0; i < SERVICES.size(); i++) {
      container.bundle(bundleOf(SERVICES.get(i))).start();
      assertThat(offered(container)).isEqualTo(SERVICES.subList(0, i));
      container.bundle(bundleOf(SERVICES.get(i)) + ".provider").start();
      assertThat(offered(container)).isEqualTo(SERVICES.subList(0, i + 1));
    }

    for (String lower : List.of("coll", "onesided")) {
      stop(container, "mpi");
      stop(container, lower);
      for (String name : List.of("mpi.provider", "mpi", lower)) {
        container.bundle(name).start();
        assertThat(offered(container)).doesNotContain("mpi.Mpi");
      }
      container.bundle(lower + ".provider").start();
      assertThat(offered(container)).isEqualTo(SERVICES);
    }

    for (String service : SERVICES) {
      container.bundle(bundleOf(service) + ".provider").stop();
    }
    assertThat(offered(container)).isEqualTo(SERVICES);
  }

  @ParameterizedTest
  @ValueSource(strings = {"onesided.provider", "engine"})
  void anApiBundleThatRestartsWhileItsServiceIsBeingRegisteredGetsItBack(String last)
      throws Exception {
    Container container =
        containers.stock("canele-reduce", "canele-onesided", "canele-onesided-provider");
    Eventually.holds(() -> assertThat(offered(container)).contains("onesided.OneSided"));
    container.bundle("onesided").stop();
    container.bundle(last).stop();
    container.bundle("onesided").start();
    CountDownLatch registering = new CountDownLatch(1);
    CompletableFuture<Void> restarted = new CompletableFuture<>();
    AllServiceListener slow =
        _ -> {
          if (registering.getCount() > 0) {
            registering.countDown();
            restarted.join();
          }
        };
    container.context().addServiceListener(slow, "(objectClass=org.canele.onesided.OneSided)");
    FutureTask<Void> starting =
        new FutureTask<>(
            () -> {
              container.bundle(last).start();
              return null;
            });
    Thread.ofPlatform().daemon().start(starting);
    registering.await();

    try {
      container.bundle("onesided").stop();
      container.bundle("onesided").start();
    } finally {
      restarted.complete(null);
    }

    starting.get();
    Eventually.holds(() -> assertThat(offered(container)).contains("onesided.OneSided"));
  }

  private static void stop(Container container, String api) throws BundleException {
    container.bundle(api).stop();
    container.bundle(api + ".provider").stop();
  }

  private static String bundleOf(String service) {
    return service.substring(0, service.indexOf('.'));
  }

  private static List<String> offered(Container container) {
    return SERVICES.stream().filter(service -> isOffered(container, service)).toList();
  }

  private static boolean isOffered(Container container, String service) {
    try {
      return container.context().getAllServiceReferences("org.canele." + service, null) != null;
    } catch (InvalidSyntaxException noFilter) {
      throw new AssertionError(noFilter);
    }
  }
}
