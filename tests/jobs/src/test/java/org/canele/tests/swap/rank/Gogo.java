package org.canele.tests.swap.rank;

import java.io.InputStream;
import java.io.OutputStream;
import java.lang.reflect.InvocationTargetException;
import org.canele.core.engine.ServiceLocator;
import org.canele.launcher.host.HostedRank;
import org.osgi.framework.BundleContext;

/** Gives a line to a Gogo bundle in this rank's framework, whose types the class path lacks. */
final class Gogo {
  private Gogo() {}

  static Object execute(String line) throws Exception {
    BundleContext context =
        ServiceLocator.onClassPath().service(HostedRank.class).felix().orElseThrow().context();
    String type = "org.apache.felix.service.command.CommandProcessor";
    Object processor = context.getService(context.getAllServiceReferences(type, null)[0]);
    OutputStream nowhere = OutputStream.nullOutputStream();
    try (AutoCloseable session =
        (AutoCloseable)
            processor
                .getClass()
                .getMethod(
                    "createSession", InputStream.class, OutputStream.class, OutputStream.class)
                .invoke(processor, InputStream.nullInputStream(), nowhere, nowhere)) {
      return session.getClass().getMethod("execute", CharSequence.class).invoke(session, line);
    } catch (InvocationTargetException thrown) {
      return "refused: " + thrown.getCause().getMessage();
    }
  }
}
