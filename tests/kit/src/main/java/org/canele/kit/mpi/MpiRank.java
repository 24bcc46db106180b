package org.canele.kit.mpi;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.InputStream;
import java.util.Map;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.IntConsumer;
import java.util.stream.Stream;
import org.canele.coll.handle.CollFacade;
import org.canele.coll.provider.Planner;
import org.canele.core.engine.Client;
import org.canele.core.engine.Engine;
import org.canele.core.engine.Facade;
import org.canele.kit.Ranks;
import org.canele.kit.memory.MemoryNetwork;
import org.canele.mpi.Mpi;
import org.canele.mpi.Session;
import org.canele.mpi.handle.MpiFacade;
import org.canele.mpi.provider.EngineMpi;
import org.canele.onesided.handle.OneSidedFacade;
import org.canele.onesided.provider.EngineOneSided;
import org.jspecify.annotations.Nullable;

/** One rank of an {@link MpiJob}: its main thread, its classes, and what lies under its MPI. */
public final class MpiRank {
  private final Ranks engines;
  private final MemoryNetwork network;
  private final int rank;
  private final MpiFacade facade = new MpiFacade();
  private final Client client;
  private final Loader loader = new Loader();
  private final ExecutorService main;
  private volatile @Nullable Session session;

  /** Thrown in place of the exit that a fatal error or an abort would cause. */
  public static final class Aborted extends Error {
    private static final long serialVersionUID = 1;

    Aborted(int status) {
      super("exit status " + status);
    }
  }

  MpiRank(Ranks engines, MemoryNetwork network, int rank) {
    this.network = network;
    this.engines = engines;
    this.rank = rank;
    CollFacade coll = new CollFacade();
    coll.setProvider(new Planner());
    OneSidedFacade oneSided = new OneSidedFacade();
    oneSided.setProvider(new EngineOneSided());
    Map<Class<?>, Facade.Attachment<?>> lower =
        Map.of(coll.type(), coll.attach(engine()), oneSided.type(), oneSided.attach(engine()));
    client = new Client((type, user) -> requireNonNull(lower.get(type)).serve(user));
    facade.setProvider(new EngineMpi());
    main =
        Executors.newSingleThreadExecutor(
            Thread.ofPlatform().name("rank-" + rank).daemon().factory());
    main.execute(() -> Thread.currentThread().setContextClassLoader(loader));
    host(facade.attach(engine()).serve(client));
  }

  private void host(Mpi service) {
    Mpi remembering =
        () -> {
          Session started = service.start();
          session = started;
          return started;
        };
    IntConsumer exit =
        status -> {
          throw new Aborted(status);
        };
    try {
      loader
          .loadClass("mpi.host.Host")
          .getMethod("use", Mpi.class, IntConsumer.class)
          .invoke(null, remembering, exit);
    } catch (ReflectiveOperationException missing) {
      throw new LinkageError("no package mpi is on the class path", missing);
    }
  }

  /** Returns the rank that a running test belongs to. */
  public static MpiRank of(Object test) {
    return ((Loader) test.getClass().getClassLoader()).rank();
  }

  /** Returns all the job's engines. */
  public Ranks engines() {
    return engines;
  }

  /** Returns the network of the driver "memory". */
  public MemoryNetwork network() {
    return network;
  }

  /** Returns this rank's engine. */
  public Engine engine() {
    return engines.engine(rank);
  }

  /** Returns where the provider is set. */
  public MpiFacade facade() {
    return facade;
  }

  /** Returns the session that Init started. */
  public Session session() {
    return requireNonNull(session, "Init has not been called");
  }

  /** Returns the loader of this rank's {@code mpi} and test classes. */
  public ClassLoader loader() {
    return loader;
  }

  void test(String type, String method) throws ReflectiveOperationException {
    ProcessSuite.invoke(loader.loadClass(type), method);
  }

  void execute(Runnable task) {
    main.execute(task);
  }

  void close() {
    client.release();
    main.shutdownNow();
  }

  /** Defines the bindings and the tests again, so that each rank has its own static state. */
  private final class Loader extends ClassLoader {
    Loader() {
      super(MpiRank.class.getClassLoader());
    }

    MpiRank rank() {
      return MpiRank.this;
    }

    @Override
    protected synchronized Class<?> loadClass(String name, boolean resolve)
        throws ClassNotFoundException {
      if (Stream.of("mpi.", "mpjbuf.", "mpjdev.", "org.canele.tests.")
          .noneMatch(name::startsWith)) {
        return super.loadClass(name, resolve);
      }
      Class<?> loaded = findLoadedClass(name);
      return loaded != null ? loaded : findClass(name);
    }

    @Override
    protected Class<?> findClass(String name) throws ClassNotFoundException {
      try (InputStream in = getResourceAsStream(name.replace('.', '/') + ".class")) {
        if (in == null) {
          throw new ClassNotFoundException(name);
        }
        byte[] bytes = in.readAllBytes();
        return defineClass(name, bytes, 0, bytes.length);
      } catch (IOException unreadable) {
        throw new ClassNotFoundException(name, unreadable);
      }
    }
  }
}
