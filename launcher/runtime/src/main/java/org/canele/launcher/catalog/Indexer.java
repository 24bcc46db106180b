package org.canele.launcher.catalog;

import static java.util.stream.Collectors.joining;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.jar.JarFile;
import javax.xml.parsers.DocumentBuilderFactory;
import javax.xml.parsers.ParserConfigurationException;
import org.canele.MemorySpace;
import org.canele.core.control.BundleNames;
import org.canele.core.driver.Driver;
import org.canele.core.strategy.Strategy;
import org.canele.launcher.catalog.CarriedBundle.Kind;
import org.osgi.framework.Constants;
import org.w3c.dom.Element;
import org.w3c.dom.NodeList;
import org.xml.sax.SAXException;

/**
 * The step of the build that derives the catalog from the bundles' manifests and component
 * descriptions, so that no rank has to open a bundle in order to start.
 */
public final class Indexer {
  private static final List<String> KERNEL = List.of("engine", "control", "admin");

  private Indexer() {}

  /** Takes the directory of the bundles, and writes the catalog's two files there. */
  public static void main(String[] args)
      throws IOException, ParserConfigurationException, SAXException {
    Path directory = Path.of(args[0]);
    List<CarriedBundle> bundles = new ArrayList<>();
    SortedSet<String> exports = new TreeSet<>();
    try (DirectoryStream<Path> files = Files.newDirectoryStream(directory, "*.jar")) {
      for (Path file : files) {
        try (JarFile jar = new JarFile(file.toFile())) {
          BundleHeaders headers = new BundleHeaders(jar.getManifest().getMainAttributes());
          bundles.add(describe(String.valueOf(file.getFileName()), jar, headers));
          if (bundles.getLast().kind() == Kind.API) {
            exports.addAll(headers.clauses(Constants.EXPORT_PACKAGE));
          }
        }
      }
    }
    bundles.sort(Comparator.comparing(CarriedBundle::kind).thenComparing(CarriedBundle::name));
    Files.writeString(
        directory.resolve(Catalog.INDEX),
        bundles.stream().map(CarriedBundle::format).collect(joining("\n")));
    Files.writeString(directory.resolve(Catalog.EXPORTS), String.join(",", exports));
  }

  private static CarriedBundle describe(String file, JarFile jar, BundleHeaders headers)
      throws IOException, ParserConfigurationException, SAXException {
    String symbolicName =
        BundleHeaders.withoutParameters(headers.text(Constants.BUNDLE_SYMBOLICNAME));
    List<String> services =
        headers.clauses(Constants.PROVIDE_CAPABILITY).stream()
            .filter(clause -> clause.startsWith("osgi.service;"))
            .flatMap(clause -> BundleHeaders.servicesIn(clause).stream())
            .toList();
    Kind kind = kindOf(symbolicName, services);
    List<String> descriptions = headers.clauses("Service-Component");
    String component = "";
    int ranking = 0;
    if (descriptions.size() == 1) {
      try (InputStream in = jar.getInputStream(jar.getEntry(descriptions.getFirst()))) {
        Element description =
            DocumentBuilderFactory.newDefaultInstance()
                .newDocumentBuilder()
                .parse(in)
                .getDocumentElement();
        component =
            ((Element) description.getElementsByTagName("implementation").item(0))
                .getAttribute("class");
        ranking = rankingIn(description);
      }
    } else if (kind.isSwappable() || (kind == Kind.API && !descriptions.isEmpty())) {
      throw new IOException(file + " must have one component, but has " + descriptions.size());
    }
    String maxRanks = headers.text("Canele-Most-Ranks");
    return new CarriedBundle(
        file,
        symbolicName,
        headers.text(Constants.BUNDLE_VERSION),
        kind,
        headers.text("Canele-Start"),
        headers.text("Canele-Device"),
        maxRanks.isEmpty() ? Integer.MAX_VALUE : Integer.parseInt(maxRanks),
        services,
        component,
        ranking);
  }

  private static Kind kindOf(String symbolicName, List<String> services) {
    String name = BundleNames.shortName(symbolicName);
    if (!symbolicName.startsWith(BundleNames.OURS)) {
      return Kind.FRAMEWORK;
    } else if (services.contains(Driver.class.getName())) {
      return Kind.DRIVER;
    } else if (services.contains(Strategy.class.getName())) {
      return Kind.STRATEGY;
    } else if (services.contains(MemorySpace.class.getName())) {
      return Kind.SPACE;
    } else if (name.endsWith(BundleNames.PROVIDER)) {
      return Kind.PROVIDER;
    }
    return KERNEL.contains(name) ? Kind.KERNEL : Kind.API;
  }

  private static int rankingIn(Element description) {
    NodeList properties = description.getElementsByTagName("property");
    for (int i = 0; i < properties.getLength(); i++) {
      Element property = (Element) properties.item(i);
      if (property.getAttribute("name").equals(Constants.SERVICE_RANKING)) {
        return Integer.parseInt(property.getAttribute("value"));
      }
    }
    return 0;
  }
}
