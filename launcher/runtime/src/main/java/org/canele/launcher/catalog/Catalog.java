package org.canele.launcher.catalog;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import org.canele.launcher.catalog.CarriedBundle.Kind;

/**
 * The bundles that the runtime jar carries: the module's dependencies, in the order of starting.
 */
public record Catalog(List<CarriedBundle> bundles) {
  static final String INDEX = "index";
  static final String EXPORTS = "exports";

  private static final String BUNDLES = "org/canele/launcher/catalog/bundles/";

  /** Returns the runtime jar's catalog, which is read on the first call. */
  public static Catalog carried() {
    return OfThisJar.CATALOG;
  }

  /** Returns the export clauses of the packages that bundles must share with the class path. */
  public static String sharedExports() {
    return text(EXPORTS);
  }

  /** Returns the bundles of one kind. */
  public List<CarriedBundle> of(Kind kind) {
    return select(bundle -> bundle.kind() == kind);
  }

  /** Returns the names of the drivers. */
  public List<String> drivers() {
    return names(of(Kind.DRIVER));
  }

  /** Returns the names of the strategies. */
  public List<String> strategies() {
    return names(of(Kind.STRATEGY));
  }

  /** Returns the drivers that start when none is named, for ranks that are threads or not. */
  public List<String> usualDrivers(boolean threads) {
    return names(
        select(
            each ->
                each.kind() == Kind.DRIVER
                    && !each.isOnRequest()
                    && (threads || !each.isForThreads())
                    && each.hasDevice()));
  }

  /** Returns what a rank starts before its program. Most interfaces wait for their first use. */
  public List<CarriedBundle> startingWith(List<String> drivers, String strategy) {
    return select(
        bundle ->
            switch (bundle.kind()) {
              case DRIVER -> drivers.contains(bundle.name());
              case STRATEGY -> !bundle.isOnRequest() || bundle.name().equals(strategy);
              case API, PROVIDER -> bundle.startsAlways();
              case FRAMEWORK, KERNEL, SPACE -> false;
            });
  }

  /**
   * Returns the API bundle that offers a service, followed by its provider bundle. The list is
   * empty if no bundle offers it.
   */
  public List<CarriedBundle> behind(Class<?> service) {
    for (CarriedBundle api : of(Kind.API)) {
      if (api.provides(service)) {
        Set<String> names = Set.of(api.symbolicName(), api.symbolicName() + ".provider");
        return select(each -> names.contains(each.symbolicName()));
      }
    }
    return List.of();
  }

  /** Returns the bundles that pass a test. */
  public List<CarriedBundle> select(Predicate<CarriedBundle> test) {
    List<CarriedBundle> chosen = new ArrayList<>(bundles);
    chosen.removeIf(test.negate());
    return chosen;
  }

  /** Returns the bundles' short names. */
  public static List<String> names(List<CarriedBundle> bundles) {
    List<String> names = new ArrayList<>();
    bundles.forEach(bundle -> names.add(bundle.name()));
    return names;
  }

  static InputStream open(String file) throws IOException {
    // Class.getResourceAsStream would first search each of the JDK's modules.
    return requireNonNull(
        Catalog.class.getModule().getResourceAsStream(BUNDLES + file),
        "the runtime jar lacks " + file);
  }

  private static String text(String file) {
    try (InputStream in = open(file)) {
      return new String(in.readAllBytes(), UTF_8);
    } catch (IOException failure) {
      throw new UncheckedIOException(failure);
    }
  }

  private static final class OfThisJar {
    static final Catalog CATALOG = read();

    private static Catalog read() {
      List<CarriedBundle> bundles = new ArrayList<>();
      for (String line : text(INDEX).split("\n", -1)) {
        bundles.add(CarriedBundle.parse(line));
      }
      return new Catalog(List.copyOf(bundles));
    }
  }
}
