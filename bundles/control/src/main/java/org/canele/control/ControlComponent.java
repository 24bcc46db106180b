package org.canele.control;

import java.io.IOException;
import java.util.Map;
import java.util.Optional;
import org.canele.CaneleException;
import org.canele.control.link.PeerLink;
import org.canele.control.roster.Roster;
import org.canele.core.job.ControlLink;
import org.canele.core.job.Job;
import org.canele.core.job.Settings;
import org.osgi.framework.BundleContext;
import org.osgi.service.component.annotations.Activate;
import org.osgi.service.component.annotations.Component;
import org.osgi.service.component.annotations.Deactivate;

/** Provides the control link of the job that the framework's properties describe. */
@Component(immediate = true)
public final class ControlComponent implements ControlLink {
  private final RankJob job;
  private final PeerLink link;

  /** Joins the job, without waiting for any other process. */
  @Activate
  public ControlComponent(BundleContext context) {
    this(
        (Settings)
            key ->
                Optional.ofNullable(context.getProperty(key))
                    .map(String::strip)
                    .filter(value -> !value.isEmpty()));
  }

  ControlComponent(Settings settings) {
    try {
      Roster roster = Roster.of(settings);
      job = new RankJob(roster, settings);
      link = new PeerLink(roster, job.handshakes());
      link.open();
    } catch (IOException failure) {
      throw cannotStart(failure);
    }
  }

  static CaneleException cannotStart(IOException failure) {
    return new CaneleException(
        CaneleException.Reason.SETUP, "cannot join the job: " + failure, failure);
  }

  /** Leaves the job. */
  @Deactivate
  public void close() throws IOException {
    try {
      link.close();
    } finally {
      job.removeOwnDirectory();
    }
  }

  @Override
  public Job job() {
    return job;
  }

  @Override
  public void advertise(int peer, Map<String, String> addresses) {
    link.advertise(peer, addresses);
  }

  @Override
  public void listen(Listener listener) {
    link.listen(listener);
  }
}
