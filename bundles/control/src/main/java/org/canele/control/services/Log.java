package org.canele.control.services;

import org.osgi.framework.BundleContext;
import org.osgi.framework.ServiceReference;
import org.osgi.service.log.Logger;
import org.osgi.service.log.LoggerFactory;

/**
 * One engine's messages, which go to the Log Service if there is one at that moment. Otherwise
 * warnings and errors go to standard error.
 */
record Log(BundleContext context, String engine) {
  private enum Level {
    ERROR,
    WARNING,
    INFO
  }

  void error(String message) {
    logOrPrint(Level.ERROR, message);
  }

  void warn(String message) {
    logOrPrint(Level.WARNING, message);
  }

  /** For what a launcher reports in its own way, so it is never printed. */
  void quietWarning(String message) {
    log(Level.WARNING, message);
  }

  void info(String message) {
    log(Level.INFO, message);
  }

  private void logOrPrint(Level level, String message) {
    if (!log(level, message)) {
      String name = engine.equals(EngineConfiguration.DEFAULT_NAME) ? "" : engine + ": ";
      System.err.println("canele: " + name + message);
    }
  }

  private boolean log(Level level, String message) {
    try {
      ServiceReference<?> reference =
          context.getServiceReference("org.osgi.service.log.LoggerFactory");
      Object factory = reference == null ? null : context.getService(reference);
      if (factory == null) {
        return false;
      }
      // Kept until the bundle stops: a log service may drop a bundle's entries once it lets go.
      LogService.write(factory, level, engine, message);
      return true;
    } catch (IllegalStateException bundleHasStopped) {
      return false;
    }
  }

  /** Apart, so that the log package is loaded only where it exists. */
  private static final class LogService {
    static void write(Object factory, Level level, String engine, String message) {
      Logger logger = ((LoggerFactory) factory).getLogger("org.canele");
      String format = "engine {}: {}";
      switch (level) {
        case ERROR -> logger.error(format, engine, message);
        case WARNING -> logger.warn(format, engine, message);
        case INFO -> logger.info(format, engine, message);
      }
    }
  }
}
