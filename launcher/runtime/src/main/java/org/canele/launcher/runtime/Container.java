package org.canele.launcher.runtime;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.apache.felix.framework.FrameworkFactory;
import org.canele.CaneleException;
import org.canele.MemorySpace;
import org.canele.control.directory.JobDirectory;
import org.canele.control.directory.JobKeys;
import org.canele.core.control.OwnProcess;
import org.canele.core.control.ProcessManager;
import org.canele.core.engine.Engine;
import org.canele.core.engine.Engine.DriverState;
import org.canele.launcher.message.SetupFailure;
import org.jspecify.annotations.Nullable;
import org.osgi.framework.Bundle;
import org.osgi.framework.BundleContext;
import org.osgi.framework.BundleException;
import org.osgi.framework.Constants;
import org.osgi.framework.InvalidSyntaxException;
import org.osgi.framework.launch.Framework;
import org.osgi.service.component.runtime.ServiceComponentRuntime;

/** One embedded Felix, with the catalog's bundles in it. */
public final class Container implements AutoCloseable {
  private static final long STOP_TIMEOUT_MS = 10_000;

  private final Path directory;
  private final Framework framework;
  private final Catalog catalog = Catalog.carried();
  private final Set<CarriedBundle> started = new HashSet<>();

  /** Starts the framework. Its threads are daemons if the calling thread is one. */
  public Container(Configuration configuration, JobDirectory directory) {
    this(configuration, directory, null);
  }

  Container(Configuration configuration, JobDirectory directory, @Nullable ProcessManager manager) {
    this.directory = directory.path();
    String rank =
        manager == null ? configuration.text(JobKeys.RANK).orElse("") : "" + manager.rank();
    Path storage = directory.path().resolve("felix-" + rank);
    Map<String, String> properties = new HashMap<>(configuration.values());
    properties.put(JobKeys.DIRECTORY, directory.path().toString());

    properties.put(Constants.FRAMEWORK_STORAGE, storage.toString());
    properties.merge(
        Constants.FRAMEWORK_SYSTEMPACKAGES_EXTRA,
        String.join(",", catalog.sharedExports()),
        (given, ours) -> given.isEmpty() ? ours : given + "," + ours);
    framework = new FrameworkFactory().newFramework(properties);
    try {
      framework.start();
      framework.getBundleContext().registerService(OwnProcess.class, Halt::new, null);
      if (manager != null) {
        framework.getBundleContext().registerService(ProcessManager.class, manager, null);
      }
      String strategy = configuration.text(Configuration.STRATEGY).orElse("");
      start(catalog.startingWith(configuration.drivers(), strategy));
    } catch (BundleException | CaneleException failure) {
      close();
      throw SetupFailure.of("the framework cannot start: " + explain(failure));
    }
  }

  /**
   * Opens the rank to {@code canele ctl}. Nothing is left for its first use, so that an order finds
   * the same bundles on every rank.
   */
  void administer() {
    catalog.installable().forEach(this::install);
    start(catalog.interfaces());
    start(catalog.of(CarriedBundle.Kind.ADMIN));
  }

  /** Installs them all, and then starts in order those that have never been started. */
  private synchronized void start(List<CarriedBundle> bundles) {
    List<CarriedBundle> fresh = bundles.stream().filter(each -> !started.contains(each)).toList();
    List<Bundle> installed = fresh.stream().map(this::install).toList();
    for (int i = 0; i < fresh.size(); i++) {
      try {
        installed.get(i).start();
        started.add(fresh.get(i));
      } catch (BundleException failure) {
        throw unusable(fresh.get(i), failure);
      }
    }
  }

  private Bundle install(CarriedBundle bundle) {
    BundleContext context = framework.getBundleContext();
    if (context == null) {
      throw new CaneleException(CaneleException.Reason.CLOSED, "the framework has stopped");
    }
    try (InputStream jar = bundle.open()) {
      return context.installBundle(bundle.name(), jar);
    } catch (BundleException | IOException failure) {
      throw unusable(bundle, failure);
    }
  }

  private CaneleException unusable(CarriedBundle bundle, Exception failure) {
    return SetupFailure.of("the bundle " + bundle.name() + " cannot start: " + explain(failure));
  }

  /** Felix says neither where nor why it cannot store a bundle. */
  private String explain(Exception failure) {
    return failure.getCause() instanceof IOException cause
        ? SetupFailure.cannotWrite(directory, cause)
        : String.valueOf(failure.getMessage());
  }

  /**
   * Returns a service, first starting the interface behind it if this is its first use.
   *
   * @throws org.canele.CaneleException with the reason, if it is not there
   */
  public <T> T service(Class<T> type) {
    return find(type)
        .or(() -> StartThread.join(StartThread.run(() -> startAndFind(type))))
        .orElseThrow(() -> SetupFailure.of(whyMissing(type.getName())));
  }

  private <T> Optional<T> startAndFind(Class<T> type) {
    start(catalog.behind(type.getName()));

    return find(type);
  }

  /** Returns a memory space that works. A driver that is one must have been started already. */
  MemorySpace space(String name) {
    StartThread.join(StartThread.run(() -> startAndFind(MemorySpace.class)));
    List<MemorySpace> spaces = all(MemorySpace.class);
    for (MemorySpace space : spaces) {
      if (space.name().equals(name)) {
        // One that cannot run here says why on its first use.
        space.stage().close();
        return space;
      }
    }
    throw SetupFailure.of(
        "there is no memory space '%s', only %s; a driver's is there while that driver runs"
            .formatted(
                name, String.join(", ", spaces.stream().map(MemorySpace::name).sorted().toList())));
  }

  private <T> List<T> all(Class<T> type) {
    BundleContext context = framework.getBundleContext();
    try {
      return context.getServiceReferences(type, null).stream().map(context::getService).toList();
    } catch (InvalidSyntaxException noFilter) {
      throw new IllegalStateException(noFilter);
    }
  }

  /** Returns the state of a driver that was started, even one that never reached the engine. */
  public DriverState driver(String name) {
    return service(Engine.class).drivers().stream()
        .filter(driver -> driver.name().equals(name))
        .findFirst()
        .orElseGet(() -> new DriverState(name, List.of(), whyMissing("the driver " + name)));
  }

  @Override
  public void close() {
    try {
      framework.stop();
      framework.waitForStop(STOP_TIMEOUT_MS);
    } catch (BundleException failure) {
      throw new IllegalStateException("the framework cannot stop", failure);
    } catch (InterruptedException stopWaiting) {
      Thread.currentThread().interrupt();
    }
  }

  private <T> Optional<T> find(Class<T> type) {
    Optional<BundleContext> running = Optional.ofNullable(framework.getBundleContext());
    return running.flatMap(
        context -> Optional.ofNullable(context.getServiceReference(type)).map(context::getService));
  }

  String whyMissing(String what) {
    return find(ServiceComponentRuntime.class)
        .flatMap(ActivationFailures::first)
        .orElse(what + " is not in service");
  }
}
