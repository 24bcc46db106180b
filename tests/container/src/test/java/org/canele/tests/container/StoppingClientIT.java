package org.canele.tests.container;

import static org.assertj.core.api.Assertions.assertThat;

import java.lang.ref.WeakReference;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.canele.Request;
import org.canele.core.engine.Engine;
import org.canele.kit.Eventually;
import org.canele.kit.Messages;
import org.canele.sendrecv.Channel;
import org.canele.sendrecv.SendRecv;
import org.canele.tests.container.client.Hoarder;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.osgi.framework.Bundle;
import org.osgi.framework.wiring.BundleWiring;

class StoppingClientIT {
  @RegisterExtension final Containers containers = new Containers();

  @Test
  void itsRequestsAreCancelledAndItsClassLoaderFreedWhileOtherClientsGoOn() throws Exception {
    Pair pair = new Pair();
    Container home = containers.sharingTheApi(Map.of());
    Container away = containers.sharingTheApi(Map.of());
    home.configure("pair", pair.rank(0));
    away.configure("pair", pair.rank(1));
    Engine engine = home.service(Engine.class, "(canele.name=pair)");
    Engine peerEngine = away.service(Engine.class, "(canele.name=pair)");
    SendRecv here = home.service(SendRecv.class, "(canele.name=pair)");
    SendRecv there = away.service(SendRecv.class, "(canele.name=pair)");
    Bundle client = home.start("hoarder", Jars.client(Hoarder.class));
    List<?> events = (List<?>) home.service(Supplier.class).get();
    WeakReference<ClassLoader> loader =
        new WeakReference<>(client.adapt(BundleWiring.class).getClassLoader());
    // The same name as the client's channel that closed with a send waiting.
    Request bystander = here.open("closed").synchronous().startSend(1, 9, new byte[1]);
    // The client's five and this send, and the client's message to itself.
    Eventually.holds(() -> assertThat(engine.status().waitingCount()).isEqualTo(7));
    Eventually.holds(() -> assertThat(peerEngine.status().waitingCount()).isEqualTo(3));
    Eventually.holds(() -> assertThat(events).hasSize(1));

    client.stop();

    Eventually.holds(
        () ->
            assertThat(events.toArray())
                .containsExactlyInAnyOrder(
                    "opened 1",
                    "receive CANCELLED",
                    "large send CANCELLED",
                    "send to itself CANCELLED",
                    "send on a closed channel CANCELLED",
                    "thread CANCELLED"));
    assertThat(there.open("closed").receive(0, Channel.ANY_TAG, new byte[1]).tag()).isEqualTo(9);
    bystander.await();
    assertThat(peerEngine.status().waiting()).isEmpty();
    Messages.assertArrives(here.open("hoard"), there.open("hoard"), Messages.LARGE);

    client.uninstall();
    home.refresh();
    Eventually.holds(
        () -> {
          System.gc();
          assertThat(loader.refersTo(null)).as("the class loader is collected").isTrue();
        });
  }
}
