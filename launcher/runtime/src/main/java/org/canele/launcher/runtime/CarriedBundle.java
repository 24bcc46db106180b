package org.canele.launcher.runtime;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.file.DirectoryIteratorException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.jar.Attributes;
import java.util.jar.JarInputStream;
import org.canele.core.control.BundleNames;
import org.canele.core.driver.Driver;
import org.canele.core.strategy.Strategy;
import org.osgi.framework.Constants;

/** A bundle inside the runtime jar. All that the launcher knows of it comes from its manifest. */
final class CarriedBundle {
  /** What a bundle is for, in the order of starting: each uses the services of those before it. */
  enum Kind {
    FRAMEWORK,
    CONTROL,
    DRIVER,
    STRATEGY,
    ENGINE,
    INTERFACE,
    ADMIN
  }

  private final String file;
  private final BundleHeaders headers;
  private final String name;
  private final Kind kind;

  CarriedBundle(String file, Attributes manifest) {
    this.file = file;
    headers = new BundleHeaders(manifest);
    String symbolicName = headers.clauses(Constants.BUNDLE_SYMBOLICNAME).getFirst();
    name = BundleNames.shortName(BundleHeaders.withoutParameters(symbolicName));
    kind = symbolicName.startsWith(BundleNames.OURS) ? kindOfOurs(name) : Kind.FRAMEWORK;
  }

  static CarriedBundle read(String file) {
    try (JarInputStream jar = new JarInputStream(Catalog.open(file), false)) {
      return new CarriedBundle(file, jar.getManifest().getMainAttributes());
    } catch (IOException failure) {
      throw new UncheckedIOException(failure);
    }
  }

  String name() {
    return name;
  }

  Kind kind() {
    return kind;
  }

  InputStream open() throws IOException {
    return Catalog.open(file);
  }

  boolean provides(String service) {
    for (String clause : headers.clauses(Constants.PROVIDE_CAPABILITY)) {
      if (clause.startsWith("osgi.service;")
          && BundleHeaders.servicesIn(clause).contains(service)) {
        return true;
      }
    }
    return false;
  }

  /** Tells whether {@code other} is this one's provider, or has a package or service for it. */
  boolean needs(CarriedBundle other) {
    if (other.name.equals(name + BundleNames.PROVIDER)
        || !Collections.disjoint(
            headers.packages(Constants.IMPORT_PACKAGE),
            other.headers.packages(Constants.EXPORT_PACKAGE))) {
      return true;
    }
    String required = headers.text(Constants.REQUIRE_CAPABILITY);
    return other.headers.clauses(Constants.PROVIDE_CAPABILITY).stream()
        .flatMap(clause -> BundleHeaders.servicesIn(clause).stream())
        .anyMatch(service -> required.contains("(objectClass=" + service + ")"));
  }

  /** Returns the export clauses of the packages that programs have on their class path too. */
  List<String> sharedExports() {
    List<String> shared = new ArrayList<>();
    if (kind == Kind.INTERFACE) {
      for (String clause : headers.clauses(Constants.EXPORT_PACKAGE)) {
        if (isOnClassPath(BundleHeaders.withoutParameters(clause))) {
          shared.add(clause);
        }
      }
    }
    return shared;
  }

  private static boolean isOnClassPath(String packageName) {
    try (InputStream info =
        Catalog.onClassPath(packageName.replace('.', '/') + "/package-info.class")) {
      return info != null;
    } catch (IOException failure) {
      throw new UncheckedIOException(failure);
    }
  }

  /** Tells whether the class path already gives all that installing it would. */
  boolean isRedundant() {
    return headers.text("Service-Component").isEmpty()
        && headers.text(Constants.BUNDLE_ACTIVATOR).isEmpty()
        && !sharedExports().isEmpty();
  }

  boolean startsAlways() {
    return headers.text("Canele-Start").equals("always");
  }

  boolean isOnRequest() {
    return headers.text("Canele-Start").equals("on-request");
  }

  int mostRanks() {
    String most = headers.text("Canele-Most-Ranks");
    return most.isEmpty() ? Integer.MAX_VALUE : Integer.parseInt(most);
  }

  /** Tells whether a file matches the manifest's pattern for the device, if it gives one. */
  boolean hasDevice() {
    String pattern = headers.text("Canele-Device");
    if (pattern.isEmpty()) {
      return true;
    }
    // The patterns are Linux's.
    if (!System.getProperty("os.name").equals("Linux")) {
      return false;
    }
    int slash = pattern.lastIndexOf('/') + 1;
    try (DirectoryStream<Path> devices =
        Files.newDirectoryStream(Path.of(pattern.substring(0, slash)), pattern.substring(slash))) {
      return devices.iterator().hasNext();
    } catch (IOException | DirectoryIteratorException noDirectory) {
      return false;
    }
  }

  boolean needsDevice() {
    return !headers.text("Canele-Device").isEmpty();
  }

  private Kind kindOfOurs(String shortName) {
    if (provides(Driver.class.getName())) {
      return Kind.DRIVER;
    }
    if (provides(Strategy.class.getName())) {
      return Kind.STRATEGY;
    }
    return switch (shortName) {
      case "control" -> Kind.CONTROL;
      case "engine" -> Kind.ENGINE;
      case "admin" -> Kind.ADMIN;
      default -> Kind.INTERFACE;
    };
  }
}
