package org.canele.control.services;

import java.util.Optional;
import java.util.Set;
import org.canele.control.JobLink;
import org.canele.control.rank.Rank;
import org.canele.core.control.Engines;
import org.osgi.framework.BundleContext;

/** The rank that one of a container's configurations describes. */
final class Membership {
  private final Log log;
  private final JobLink link;
  private final Rank rank;
  private final ServiceHost host;
  private volatile EngineConfiguration configuration;

  Membership(BundleContext context, Engines engines, EngineConfiguration first) {
    configuration = first;
    log = new Log(context, first.name());
    link = new JobLink(this::setting, log::warn);
    rank = new Rank(link, engines, null);
    log.info("started as rank " + link.job().rank() + " of " + link.job().size());
    host = new ServiceHost(context, rank, first.name(), log::quietWarning);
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
      rank.reopenDrivers(changed).forEach(log::quietWarning);
      log.info("has new values for " + String.join(", ", changed));
    }
  }

  void close() {
    host.close();
    log.info("stopped");
  }
}
