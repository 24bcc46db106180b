package org.canele.control.services;

import java.util.Dictionary;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.canele.control.JobLink;
import org.canele.control.directory.JobKeys;
import org.canele.core.control.ControlLink;
import org.canele.core.control.Engines;
import org.canele.core.control.ProcessManager;
import org.canele.core.engine.Engine;
import org.canele.core.observe.Observatory;
import org.jspecify.annotations.Nullable;
import org.osgi.framework.BundleContext;
import org.osgi.framework.FrameworkUtil;
import org.osgi.framework.ServiceRegistration;

/** The framework's part in one job: a control link and an engine, both registered as services. */
final class Membership {
  private final Log log;
  private final JobLink link;
  private final Engines.Running running;
  private final ServiceRegistration<ControlLink> linkService;
  private final ServiceRegistration<?> engineService;
  private volatile EngineConfiguration configuration;

  Membership(
      BundleContext context,
      Engines engines,
      EngineConfiguration first,
      @Nullable ProcessManager manager) {
    configuration = first;
    log = new Log(context, first.name());
    link = new JobLink(this::setting, manager, log::warn);
    try {
      running = engines.start(link, log::quietWarning);
    } catch (RuntimeException failure) {
      link.close();
      throw failure;
    }
    int rank = link.job().rank();
    int size = link.job().size();
    log.info("started as rank " + rank + " of " + size);
    // Nothing else of the configuration: any bundle may read these, and it holds the secret.
    Dictionary<String, Object> properties =
        FrameworkUtil.asDictionary(
            Map.of(EngineConfiguration.NAME, first.name(), JobKeys.RANK, rank, JobKeys.SIZE, size));
    linkService = context.registerService(ControlLink.class, link, properties);
    engineService =
        context.registerService(
            new String[] {Engine.class.getName(), Observatory.class.getName()},
            running.engine(),
            properties);
  }

  private Optional<String> setting(String key) {
    return configuration.text(key);
  }

  EngineConfiguration configuration() {
    return configuration;
  }

  /** Applies a configuration that differs in the keys {@code changed}, under traffic. */
  void reconfigure(EngineConfiguration next, Set<String> changed) {
    configuration = next;
    if (!changed.isEmpty()) {
      link.reconfigured();
      running.reopenDrivers(changed);
      log.info("has new values for " + String.join(", ", changed));
    }
  }

  /** Clients go first, and may still send as they do. */
  void close() {
    try (link) {
      engineService.unregister();
      linkService.unregister();
      running.stop();
    }
    log.info("stopped");
  }
}
