package org.canele.control.services;

import java.io.IOException;
import java.util.Map;
import java.util.Set;
import org.canele.CaneleException;
import org.canele.control.directory.JobKeys;
import org.canele.control.roster.Roster;
import org.canele.core.control.Engines;
import org.jspecify.annotations.Nullable;
import org.osgi.annotation.bundle.Capability;
import org.osgi.framework.BundleContext;
import org.osgi.framework.BundleEvent;
import org.osgi.framework.Constants;
import org.osgi.framework.SynchronousBundleListener;
import org.osgi.service.component.annotations.Activate;
import org.osgi.service.component.annotations.Component;
import org.osgi.service.component.annotations.Deactivate;
import org.osgi.service.component.annotations.Modified;
import org.osgi.service.component.annotations.Reference;

/**
 * Keeps an engine in step with one configuration. Declarative Services makes an instance for each
 * factory configuration, and with no configuration at all, one that has the framework's properties.
 */
@Component(
    service = {},
    configurationPid = EngineConfiguration.PID)
@Capability(
    namespace = "osgi.service",
    attribute = "objectClass:List<String>=\"org.canele.core.engine.Engine\"")
@Capability(
    namespace = "osgi.service",
    attribute = "objectClass:List<String>=\"org.canele.core.control.ControlLink\"")
@Capability(
    namespace = "osgi.service",
    attribute = "objectClass:List<String>=\"org.canele.core.observe.Observatory\"")
public final class ControlComponent {
  private final BundleContext context;
  private final Engines engines;
  private final SynchronousBundleListener stopping = this::bundleChanged;
  private @Nullable Membership membership;
  private boolean closed;

  /**
   * Joins the job, without waiting for any other process.
   *
   * @throws CaneleException if there is no configuration, and a framework property is wrong
   */
  @Activate
  public ControlComponent(
      BundleContext context, @Reference Engines engines, Map<String, Object> properties) {
    this.context = context;
    this.engines = engines;
    EngineConfiguration first = read(properties);
    if (properties.containsKey(Constants.SERVICE_PID)) {
      // A component that fails to activate would never hear that its configuration was corrected.
      rejoin(first);
    } else {
      membership = new Membership(context, engines, first);
    }
    context.addBundleListener(stopping);
  }

  @Modified
  synchronized void modified(Map<String, Object> properties) {
    if (closed) {
      return;
    }
    EngineConfiguration next = read(properties);
    if (membership != null) {
      Set<String> changed = membership.configuration().changedIn(next);
      if (changed.stream().noneMatch(ControlComponent::needsNewEngine)) {
        membership.reconfigure(next, changed);
        return;
      }
    }
    rejoin(next);
  }

  private void rejoin(EngineConfiguration next) {
    try {
      // A slip in the new job's keys must not cost the engine that is running.
      Roster.of(next, null);
      next.flag(JobKeys.TLS);
      leave();
      membership = new Membership(context, engines, next);
    } catch (CaneleException | IOException wrong) {
      new Log(context, next.name())
          .error(
              (membership == null ? "there is no engine: " : "the engine keeps its settings: ")
                  + wrong.getMessage());
    }
  }

  @Deactivate
  synchronized void close() {
    closed = true;
    context.removeBundleListener(stopping);
    leave();
  }

  /**
   * A framework stops its bundles in an order of its own. Leaving before the first of them lets
   * clients finish, and the engine say goodbye, while drivers and providers are still there.
   */
  private void bundleChanged(BundleEvent event) {
    if (event.getType() == BundleEvent.STOPPING
        && event.getBundle().getBundleId() == Constants.SYSTEM_BUNDLE_ID) {
      close();
    }
  }

  private void leave() {
    Membership leaving = membership;
    membership = null;
    if (leaving != null) {
      leaving.close();
    }
  }

  private EngineConfiguration read(Map<String, Object> properties) {
    EngineConfiguration configuration = new EngineConfiguration(properties, context::getProperty);
    configuration.misspellings().forEach(new Log(context, configuration.name())::warn);
    return configuration;
  }

  private static boolean needsNewEngine(String key) {
    return key.startsWith(JobKeys.PREFIX)
        || key.equals(EngineConfiguration.NAME)
        || key.equals(JobKeys.TLS);
  }
}
