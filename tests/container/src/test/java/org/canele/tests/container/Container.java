package org.canele.tests.container;

import static org.assertj.core.api.Assertions.assertThat;
import static org.ops4j.pax.exam.CoreOptions.frameworkProperty;
import static org.ops4j.pax.exam.CoreOptions.systemPackage;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.jar.JarFile;
import org.canele.kit.Eventually;
import org.ops4j.pax.exam.CoreOptions;
import org.ops4j.pax.exam.ExamSystem;
import org.ops4j.pax.exam.Option;
import org.ops4j.pax.exam.nat.internal.NativeTestContainer;
import org.ops4j.pax.exam.spi.PaxExamRuntime;
import org.osgi.framework.Bundle;
import org.osgi.framework.BundleContext;
import org.osgi.framework.Constants;

/** One framework with all the bundles. The test stays outside it, and shares only the API. */
final class Container implements AutoCloseable {
  private static final List<String> API = List.of("canele-core", "canele-sendrecv");

  private static final List<String> BUNDLES =
      List.of(
          "org.osgi.util.function",
          "org.osgi.util.promise",
          "org.osgi.service.component",
          "org.apache.felix.scr",
          "canele-core",
          "canele-control",
          "canele-engine",
          "canele-strategies-default",
          "canele-strategies-aggreg",
          "canele-drivers-shm",
          "canele-drivers-tcp",
          "canele-sendrecv",
          "canele-sendrecv-provider");

  private final ExamSystem system;
  private final NativeTestContainer container;
  private final BundleContext context;

  Container(Map<String, String> properties) throws IOException {
    List<Option> options = new ArrayList<>();
    for (String name : API) {
      try (JarFile jar = new JarFile(jar(name).toFile())) {
        options.add(
            systemPackage(
                jar.getManifest().getMainAttributes().getValue(Constants.EXPORT_PACKAGE)));
      }
    }
    BUNDLES.forEach(name -> options.add(CoreOptions.bundle("reference:" + jar(name).toUri())));
    properties.forEach((key, value) -> options.add(frameworkProperty(key).value(value)));
    system = PaxExamRuntime.createServerSystem(options.toArray(Option[]::new));
    container = (NativeTestContainer) PaxExamRuntime.createContainer(system);
    container.start();
    context = container.getSystemBundle().getBundleContext();
  }

  private static Path jar(String name) {
    return Path.of(System.getProperty("canele.test.bundles"), name + ".jar");
  }

  <T> T service(Class<T> type) {
    Eventually.holds(
        () -> assertThat(context.getServiceReference(type)).as("%s", type).isNotNull());
    return context.getService(context.getServiceReference(type));
  }

  /** Finds a bundle by the end of its symbolic name, such as {@code shm}. */
  Bundle bundle(String shortName) {
    return Arrays.stream(context.getBundles())
        .filter(bundle -> bundle.getSymbolicName().endsWith("." + shortName))
        .findFirst()
        .orElseThrow();
  }

  @Override
  public void close() {
    container.stop();
    system.clear();
  }
}
