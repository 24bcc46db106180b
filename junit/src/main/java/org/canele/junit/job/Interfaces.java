package org.canele.junit.job;

import java.util.HashMap;
import java.util.Map;
import java.util.function.BiConsumer;
import org.canele.CaneleException;
import org.canele.coll.handle.CollFacade;
import org.canele.coll.provider.Planner;
import org.canele.core.engine.Client;
import org.canele.core.engine.Engine;
import org.canele.core.engine.Facade;
import org.canele.mcast.Multicasts;
import org.canele.mcast.handle.McastFacade;
import org.canele.mcast.provider.TreePlanner;
import org.canele.mpi.handle.MpiFacade;
import org.canele.mpi.provider.EngineMpi;
import org.canele.onesided.handle.OneSidedFacade;
import org.canele.onesided.provider.EngineOneSided;
import org.canele.pack.handle.PackFacade;
import org.canele.pack.provider.PiecewisePack;
import org.canele.rpc.handle.RpcFacade;
import org.canele.rpc.provider.EngineRpc;
import org.canele.sendrecv.handle.SendRecvFacade;
import org.canele.sendrecv.provider.EngineSendRecv;
import org.jspecify.annotations.Nullable;

/** Every interface on one engine, each attached on its first use. Any thread may use it. */
public final class Interfaces implements AutoCloseable {
  private final Engine engine;
  private final Client client = new Client(this::serve);
  private final Map<Class<?>, Facade<?>> facades = new HashMap<>();
  private final Map<Class<?>, Facade.Attachment<?>> attached = new HashMap<>();

  /** Gives each interface its provider. */
  public Interfaces(Engine engine) {
    this.engine = engine;
    offer(new SendRecvFacade(), SendRecvFacade::setProvider, new EngineSendRecv());
    offer(new CollFacade(), CollFacade::setProvider, new Planner());
    offer(new McastFacade(), McastFacade::setProvider, new TreePlanner());
    offer(new OneSidedFacade(), OneSidedFacade::setProvider, new EngineOneSided());
    offer(new RpcFacade(), RpcFacade::setProvider, new EngineRpc());
    offer(new PackFacade(), PackFacade::setProvider, new PiecewisePack());
    offer(new MpiFacade(), MpiFacade::setProvider, new EngineMpi());
  }

  private <F extends Facade<?>, P> void offer(F facade, BiConsumer<F, P> setProvider, P provider) {
    setProvider.accept(facade, provider);
    facades.put(facade.type(), facade);
  }

  /** Has this rank pass multicasts on, as it must even if it never asks for that interface. */
  void relay() {
    service(Multicasts.class);
  }

  /** Returns the engine, or the service of an interface. */
  public <T> T service(Class<T> type) {
    Object service = type == Engine.class ? engine : serve(type, client);
    if (service == null) {
      throw new CaneleException(
          CaneleException.Reason.SETUP, "the ranks of a test have no " + type.getName());
    }
    return type.cast(service);
  }

  private synchronized @Nullable Object serve(Class<?> type, Client user) {
    Facade<?> facade = facades.get(type);
    return facade == null
        ? null
        : attached.computeIfAbsent(type, _ -> facade.attach(engine)).serve(user);
  }

  /** Frees all that was opened through the interfaces. */
  @Override
  public synchronized void close() {
    client.release();
    attached.values().forEach(Facade.Attachment::detach);
    attached.clear();
  }
}
