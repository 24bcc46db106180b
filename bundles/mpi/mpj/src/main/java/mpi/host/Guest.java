package mpi.host;

import java.util.Map;
import org.canele.mpi.Mpi;
import org.canele.mpi.MpiCondition;
import org.osgi.framework.BundleContext;
import org.osgi.framework.ServiceRegistration;
import org.osgi.service.component.annotations.Activate;
import org.osgi.service.component.annotations.Component;
import org.osgi.service.component.annotations.Deactivate;
import org.osgi.service.component.annotations.Reference;

/** Joins the package {@code mpi} to an engine of someone else's container. */
@Component(
    service = {},
    immediate = true)
public final class Guest {
  private final ServiceRegistration<?> condition;

  /** A fatal error is then thrown, since a guest must not exit. */
  @Activate
  public Guest(BundleContext context, @Reference Map.Entry<Map<String, Object>, Mpi> service) {
    Host.use(service.getValue(), (_, _) -> {});
    condition = MpiCondition.register(context, service.getKey());
  }

  @Deactivate
  void close() {
    condition.unregister();
  }
}
