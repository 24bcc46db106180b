package org.canele.launcher.runtime;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.felix.framework.FrameworkFactory;
import org.canele.control.directory.JobDirectory;
import org.canele.control.directory.JobKeys;
import org.canele.core.engine.Engine;
import org.canele.core.engine.Engine.DriverState;
import org.osgi.framework.Bundle;
import org.osgi.framework.BundleContext;
import org.osgi.framework.BundleException;
import org.osgi.framework.Constants;
import org.osgi.framework.launch.Framework;
import org.osgi.service.component.runtime.ServiceComponentRuntime;

/** One embedded Felix, with the catalog's bundles in it. */
public final class Container implements AutoCloseable {
  private static final long STOP_TIMEOUT_MS = 10_000;

  private final Configuration configuration;
  private final Framework framework;

  /** Starts the framework. Its threads are daemons if the calling thread is one. */
  public Container(Configuration configuration, JobDirectory directory) {
    this.configuration = configuration;
    Path storage = directory.path().resolve("felix-" + configuration.text(JobKeys.RANK).orElse(""));
    Map<String, String> properties = new HashMap<>(configuration.values());
    properties.put(JobKeys.DIRECTORY, directory.path().toString());
    properties.put(Constants.FRAMEWORK_STORAGE, storage.toString());
    framework = new FrameworkFactory().newFramework(properties);
    try {
      framework.start();
      for (Bundle bundle : install()) {
        bundle.start(Bundle.START_TRANSIENT);
      }
    } catch (BundleException | IOException failure) {
      close();
      throw SetupFailure.of("the framework cannot start: " + failure.getMessage());
    }
  }

  /** Installs every bundle, and returns those that are to start. */
  private List<Bundle> install() throws BundleException, IOException {
    List<Bundle> wanted = new ArrayList<>();
    for (String name : Catalog.inStartOrder()) {
      try (InputStream jar = Catalog.open(name)) {
        Bundle bundle = framework.getBundleContext().installBundle(name, jar);
        if (!Catalog.DRIVERS.contains(name) || configuration.drivers().contains(name)) {
          wanted.add(bundle);
        }
      }
    }
    return wanted;
  }

  /**
   * Returns a service.
   *
   * @throws org.canele.CaneleException with the reason, if it is not there
   */
  public <T> T service(Class<T> type) {
    return find(type).orElseThrow(() -> SetupFailure.of(whyMissing(type.getName())));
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

  private String whyMissing(String what) {
    return find(ServiceComponentRuntime.class)
        .flatMap(ActivationFailures::first)
        .orElse(what + " is not in service");
  }
}
