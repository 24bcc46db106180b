package org.canele.tests.container.client;

import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Supplier;
import org.canele.CaneleException;
import org.canele.PeerListener;
import org.canele.Request;
import org.canele.sendrecv.Channel;
import org.canele.sendrecv.SendRecv;
import org.osgi.service.log.Logger;

/**
 * A component that leaves callbacks and requests of every kind with Canele, and never cleans up. As
 * a service it hands out the list in which it notes what becomes of them.
 */
public final class Hoarder implements Supplier<List<String>>, PeerListener {
  private final List<String> events = new CopyOnWriteArrayList<>();

  public Hoarder(SendRecv sendRecv, Logger unused) {
    Channel channel = sendRecv.open("hoard");
    int peer = 1 - channel.rank();
    channel.watchPeers(this);
    follow("receive", channel.startReceive(peer, 1, new byte[8]));
    follow("large send", channel.startSend(peer, 2, new byte[1 << 20]));
    follow("send to itself", channel.synchronous().startSend(channel.rank(), 3, new byte[8]));
    try (Channel closed = sendRecv.open("closed")) {
      follow("send on a closed channel", closed.synchronous().startSend(peer, 4, new byte[8]));
    }
    Thread.ofPlatform().daemon().start(() -> note("thread", () -> channel.probe(peer, 5)));
  }

  private void follow(String name, Request request) {
    request.onCompletion(_ -> note(name, request::await));
  }

  private void note(String name, Callable<?> outcome) {
    try {
      events.add(name + " " + outcome.call());
    } catch (Exception failure) {
      events.add(name + " " + (failure instanceof CaneleException ours ? ours.reason() : failure));
    }
  }

  @Override
  public List<String> get() {
    return events;
  }

  @Override
  public void opened(int peer) {
    events.add("opened " + peer);
  }

  @Override
  public void closed(int peer, String cause) {
    events.add("closed " + peer);
  }
}
