package org.canele.tests.container;

import static org.assertj.core.api.Assertions.assertThat;
import static org.ops4j.pax.exam.CoreOptions.frameworkProperty;
import static org.ops4j.pax.exam.CoreOptions.systemPackage;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CountDownLatch;
import java.util.stream.Stream;
import org.canele.kit.Eventually;
import org.ops4j.pax.exam.CoreOptions;
import org.ops4j.pax.exam.ExamSystem;
import org.ops4j.pax.exam.Option;
import org.ops4j.pax.exam.nat.internal.NativeTestContainer;
import org.ops4j.pax.exam.spi.PaxExamRuntime;
import org.osgi.framework.Bundle;
import org.osgi.framework.BundleContext;
import org.osgi.framework.BundleException;
import org.osgi.framework.FrameworkUtil;
import org.osgi.framework.InvalidSyntaxException;
import org.osgi.framework.ServiceReference;
import org.osgi.framework.wiring.FrameworkWiring;
import org.osgi.service.cm.Configuration;
import org.osgi.service.cm.ConfigurationAdmin;
import org.osgi.service.log.LogReaderService;

/** One Felix or Equinox, whichever is on the class path. The test stays outside it. */
final class Container implements AutoCloseable {
  private static final boolean IS_EQUINOX =
      "equinox".equals(System.getProperty("canele.test.framework"));

  private static final List<String> BUNDLES =
      List.of(
          "org.osgi.util.function",
          "org.osgi.util.promise",
          "org.osgi.service.component",
          "org.apache.felix.configadmin",
          "org.apache.felix.scr",
          "canele-core",
          "canele-internal",
          "canele-control",
          "canele-engine",
          "canele-strategies-default",
          "canele-strategies-aggreg",
          "canele-drivers-tcp",
          "canele-sendrecv",
          "canele-sendrecv-provider");

  private static final Map<String, String> KEEP_THE_LOG =
      Map.of(
          "org.osgi.service.log.admin.loglevel", "INFO",
          "org.apache.felix.log.maxSize", "-1",
          "equinox.log.history.max", "10000");

  private final ExamSystem system;
  private final NativeTestContainer container;
  private final BundleContext context;
  private boolean closed;

  /**
   * Starts a framework with TCP and {@code moreBundles}. The test shares the packages of {@code
   * sharedJars} with it, and those of the standard services that it calls.
   */
  Container(Map<String, String> properties, List<String> sharedJars, List<String> moreBundles)
      throws IOException {
    List<Option> options = new ArrayList<>();
    options.add(systemPackage("org.osgi.service.cm;version=1.6.1"));
    options.add(systemPackage("org.osgi.service.metatype;version=1.4.1"));
    for (String name : sharedJars) {
      options.add(systemPackage(Jars.exports(name)));
    }
    if (!IS_EQUINOX) {
      options.add(systemPackage("org.osgi.service.log;version=1.5.0"));
      options.add(systemPackage("org.osgi.service.log.admin;version=1.0.0"));
    }
    Stream.of(
            IS_EQUINOX ? List.<String>of() : List.of("org.apache.felix.log"), BUNDLES, moreBundles)
        .flatMap(List::stream)
        .forEach(name -> options.add(CoreOptions.bundle(Jars.path(name).toUri().toString())));
    Map<String, String> all = new HashMap<>(KEEP_THE_LOG);
    all.putAll(properties);
    all.forEach((key, value) -> options.add(frameworkProperty(key).value(value)));
    system = PaxExamRuntime.createServerSystem(options.toArray(Option[]::new));
    container = (NativeTestContainer) PaxExamRuntime.createContainer(system);
    container.start();
    context = container.getSystemBundle().getBundleContext();
    assertThat(context.getBundle().getSymbolicName())
        .isEqualTo(IS_EQUINOX ? "org.eclipse.osgi" : "org.apache.felix.framework");
  }

  <T> T service(Class<T> type) {
    return service(type, null);
  }

  /** Waits until exactly one service matches, and returns it. */
  <T> T service(Class<T> type, String filter) {
    Eventually.holds(
        () -> assertThat(references(type, filter)).as("%s %s", type, filter).hasSize(1));
    return context.getService(references(type, filter).getFirst());
  }

  <T> List<ServiceReference<T>> references(Class<T> type, String filter) {
    try {
      return List.copyOf(context.getServiceReferences(type, filter));
    } catch (InvalidSyntaxException wrong) {
      throw new AssertionError(wrong);
    }
  }

  BundleContext context() {
    return context;
  }

  /** Finds a bundle by the end of its symbolic name, such as {@code shm}. */
  Bundle bundle(String shortName) {
    return Arrays.stream(context.getBundles())
        .filter(bundle -> bundle.getSymbolicName().endsWith("." + shortName))
        .findFirst()
        .orElseThrow();
  }

  Bundle start(String location, byte[] jar) throws BundleException {
    Bundle bundle = context.installBundle(location, new ByteArrayInputStream(jar));
    bundle.start();
    return bundle;
  }

  /** Drops the old revisions of the bundles that were updated or uninstalled. */
  void refresh() throws InterruptedException {
    refresh(null);
  }

  /** Gives these bundles, and those that use them, new class loaders. */
  void refresh(List<Bundle> bundles) throws InterruptedException {
    CountDownLatch done = new CountDownLatch(1);
    context.getBundle().adapt(FrameworkWiring.class).refreshBundles(bundles, _ -> done.countDown());
    done.await();
  }

  /** Makes or replaces the factory configuration of the engine {@code name}. */
  Configuration configure(String name, Map<String, ?> values) throws IOException {
    return update(
        service(ConfigurationAdmin.class).getFactoryConfiguration("org.canele", name, "?"), values);
  }

  Configuration configurePid(String pid, Map<String, ?> values) throws IOException {
    return update(service(ConfigurationAdmin.class).getConfiguration(pid, "?"), values);
  }

  private static Configuration update(Configuration configuration, Map<String, ?> values)
      throws IOException {
    configuration.update(FrameworkUtil.asDictionary(values));
    return configuration;
  }

  /** Returns the Log Service's entries, oldest first, each as its level and its message. */
  List<String> log() {
    return Collections.list(service(LogReaderService.class).getLog()).reversed().stream()
        .map(entry -> entry.getLogLevel() + " " + entry.getMessage())
        .toList();
  }

  /** Waits until the log has {@code text} in {@code times} entries. */
  void awaitLogged(int times, String text) {
    Eventually.holds(
        () -> {
          List<String> log = log();
          assertThat(log)
              .filteredOn(entry -> entry.contains(text))
              .as(() -> "'" + text + "' in " + log.stream().filter(Container::isNews).toList())
              .hasSize(times);
        });
  }

  private static boolean isNews(String entry) {
    return !entry.matches("INFO (Bundle|Service|Framework)Event.*");
  }

  @Override
  public void close() {
    if (!closed) {
      closed = true;
      container.stop();
      system.clear();
    }
  }
}
