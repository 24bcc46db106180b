package org.canele.tests.jobs.programs;

import java.util.List;
import org.canele.core.engine.Engine;
import org.canele.core.engine.ServiceLocator;
import org.canele.sendrecv.Channel;
import org.osgi.framework.BundleContext;
import org.osgi.framework.FrameworkUtil;

/** Prints the installed bundles before and after opening a channel, which it does interrupted. */
public final class FirstUse {
  void main() {
    Engine engine = ServiceLocator.onClassPath().service(Engine.class);
    BundleContext context = FrameworkUtil.getBundle(engine.getClass()).getBundleContext();
    IO.println(List.of(context.getBundles()));
    Thread.currentThread().interrupt();
    Channel.open("test").close();
    IO.println(List.of(context.getBundles()));
  }
}
