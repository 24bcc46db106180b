package org.canele.launcher.runtime;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.jar.Attributes;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class CatalogTest {
  private static final String DRIVER = provides("org.canele.core.driver.Driver");
  private static final String STRATEGY = provides("org.canele.core.strategy.Strategy");
  private static final String ON_REQUEST = "Canele-Start: on-request";

  @Test
  void aDriverStartsUnaskedUnlessItIsOnRequestOrLacksItsDevice(@TempDir Path dev)
      throws IOException {
    Files.createFile(dev.resolve("card0"));
    Catalog catalog =
        new Catalog(
            List.of(
                bundle("drivers.plain", DRIVER),
                bundle("drivers.shy", DRIVER, ON_REQUEST),
                bundle("drivers.fitted", DRIVER, "Canele-Device: " + dev + "/card*"),
                bundle("drivers.bare", DRIVER, "Canele-Device: " + dev + "/other*"),
                bundle("drivers.lost", DRIVER, "Canele-Device: " + dev + "/none/card*")));

    assertThat(catalog.drivers()).containsExactly("bare", "fitted", "lost", "plain", "shy");
    assertThat(catalog.usualDrivers()).containsExactly("fitted", "plain");
  }

  @Test
  void aRankStartsWithNoInterfaceAndOnlyTheStrategiesThatItMayUse() {
    Catalog catalog =
        new Catalog(
            List.of(
                bundle("engine"),
                bundle("admin"),
                bundle("high", provides("high.High")),
                bundle("strategies.named", STRATEGY, ON_REQUEST),
                bundle("strategies.other", STRATEGY, ON_REQUEST),
                bundle("strategies.usual", STRATEGY),
                bundle("drivers.one", DRIVER),
                bundle("drivers.two", DRIVER),
                bundle("control")));

    assertThat(catalog.startingWith(List.of("two"), "named"))
        .map(CarriedBundle::name)
        .containsExactly("control", "two", "named", "usual", "engine");
  }

  @Test
  void anInterfaceStartsAfterItsProviderAndWhatEitherStandsOn() {
    Catalog catalog =
        new Catalog(
            List.of(
                bundle("apart", provides("apart.Apart"), "Import-Package: high"),
                bundle("high", provides("x.Facade,high.High"), "Export-Package: high"),
                bundle("high.provider", "Import-Package: high,low;version=\"[1,2)\""),
                bundle(
                    "low",
                    "Export-Package: low;uses:=\"a,b\"",
                    "Require-Capability: osgi.service;filter:=\"(objectClass=base.Base)\""),
                bundle("base", provides("base.Base"))));

    assertThat(catalog.behind("high.High"))
        .map(CarriedBundle::name)
        .containsExactly("base", "low", "high-provider", "high");
  }

  @Test
  void onlyExportsThatAreOnTheClassPathAreShared() {
    Catalog catalog =
        new Catalog(List.of(bundle("core", "Export-Package: org.canele;version=\"1.0\",absent")));

    assertThat(catalog.sharedExports()).containsExactly("org.canele;version=\"1.0\"");
    assertThat(catalog.installable()).isEmpty();
  }

  private static String provides(String services) {
    return "Provide-Capability: osgi.service;objectClass:List<String>=\"" + services + "\"";
  }

  private static CarriedBundle bundle(String name, String... headers) {
    Attributes manifest = new Attributes();
    manifest.putValue("Bundle-SymbolicName", "org.canele." + name);
    for (String header : headers) {
      manifest.putValue(header.split(": ", 2)[0], header.split(": ", 2)[1]);
    }
    return new CarriedBundle(name, manifest);
  }
}
