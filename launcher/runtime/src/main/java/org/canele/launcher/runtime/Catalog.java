package org.canele.launcher.runtime;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import org.canele.launcher.runtime.CarriedBundle.Kind;
import org.jspecify.annotations.Nullable;

/** The bundles that the runtime jar carries: the module's dependencies, by their short names. */
public final class Catalog {
  private static final String BUNDLES = "org/canele/launcher/runtime/bundles/";

  private final List<CarriedBundle> bundles;

  Catalog(List<CarriedBundle> bundles) {
    this.bundles =
        bundles.stream()
            .sorted(Comparator.comparing(CarriedBundle::kind).thenComparing(CarriedBundle::name))
            .toList();
  }

  /** Returns the runtime jar's catalog, which is read on the first call. */
  public static Catalog carried() {
    return OfThisJar.CATALOG;
  }

  /** Returns the names of the drivers. */
  public List<String> drivers() {
    return of(Kind.DRIVER).stream().map(CarriedBundle::name).toList();
  }

  /** Returns the names of the strategies. */
  public List<String> strategies() {
    return of(Kind.STRATEGY).stream().map(CarriedBundle::name).toList();
  }

  /** Returns the drivers that start when none is named. */
  public List<String> usualDrivers() {
    return of(Kind.DRIVER).stream()
        .filter(driver -> !driver.isOnRequest() && driver.hasDevice())
        .map(CarriedBundle::name)
        .toList();
  }

  boolean needsDevice(String driver) {
    return of(Kind.DRIVER).stream()
        .anyMatch(each -> each.name().equals(driver) && each.needsDevice());
  }

  /** Returns every bundle that is worth installing, in the order of starting. */
  List<CarriedBundle> installable() {
    return bundles.stream().filter(bundle -> !bundle.isRedundant()).toList();
  }

  /**
   * Returns what a rank starts before its program, in order. Most interfaces wait for their use.
   */
  List<CarriedBundle> startingWith(List<String> drivers, String strategy) {
    return bundles.stream()
        .filter(
            bundle ->
                switch (bundle.kind()) {
                  case FRAMEWORK, CONTROL, ENGINE -> true;
                  case DRIVER -> drivers.contains(bundle.name());
                  case STRATEGY -> !bundle.isOnRequest() || bundle.name().equals(strategy);
                  case INTERFACE -> bundle.startsAlways();
                  case ADMIN -> false;
                })
        .toList();
  }

  /** Returns the interface bundles behind a service, each after those that it stands on. */
  List<CarriedBundle> behind(String service) {
    return withNeeds(of(Kind.INTERFACE).stream().filter(each -> each.provides(service)).toList());
  }

  /** Returns all the interface bundles, each after those that it stands on. */
  List<CarriedBundle> interfaces() {
    return withNeeds(of(Kind.INTERFACE));
  }

  List<CarriedBundle> of(Kind kind) {
    return bundles.stream().filter(bundle -> bundle.kind() == kind).toList();
  }

  /** Returns the export clauses of all packages that bundles must share with the class path. */
  List<String> sharedExports() {
    return bundles.stream().flatMap(bundle -> bundle.sharedExports().stream()).distinct().toList();
  }

  static InputStream open(String file) throws IOException {
    return Objects.requireNonNull(onClassPath(BUNDLES + file), "the runtime jar lacks " + file);
  }

  /** Asking the class instead would first search each of the JDK's modules. */
  static @Nullable InputStream onClassPath(String name) throws IOException {
    return Catalog.class.getModule().getResourceAsStream(name);
  }

  private List<CarriedBundle> withNeeds(List<CarriedBundle> wanted) {
    List<CarriedBundle> order = new ArrayList<>();
    Set<CarriedBundle> seen = new HashSet<>();
    wanted.forEach(bundle -> visit(bundle, seen, order));
    return order;
  }

  private void visit(CarriedBundle bundle, Set<CarriedBundle> seen, List<CarriedBundle> order) {
    if (seen.add(bundle) && !bundle.isRedundant()) {
      for (CarriedBundle other : of(Kind.INTERFACE)) {
        if (!seen.contains(other) && bundle.needs(other)) {
          visit(other, seen, order);
        }
      }
      order.add(bundle);
    }
  }

  private static final class OfThisJar {
    static final Catalog CATALOG = read();

    private static Catalog read() {
      try (InputStream index = open("index")) {
        List<String> files = List.of(new String(index.readAllBytes(), UTF_8).split(","));
        return new Catalog(files.stream().map(CarriedBundle::read).toList());
      } catch (IOException failure) {
        throw new UncheckedIOException(failure);
      }
    }
  }
}
