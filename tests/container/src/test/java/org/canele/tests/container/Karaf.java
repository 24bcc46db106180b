package org.canele.tests.container;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.Reader;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.Map;
import java.util.Properties;
import java.util.function.Consumer;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;

/** A Karaf from its release archive, in a process of its own, that reaches no network. */
final class Karaf {
  private static final Pattern OUR_BUNDLE = Pattern.compile("mvn:org\\.canele/([^/<]+)/([^/<]+)<");

  /** Karaf would fetch these extras of its scr feature, though it starts none of them here. */
  private static final String UNFETCHED =
      """
      <featuresProcessing xmlns="http://karaf.apache.org/xmlns/features-processing/v1.0.0">
        <blacklistedBundles>
          <bundle>mvn:org.apache.karaf.scr/*</bundle>
          <bundle>mvn:org.apache.felix/org.apache.felix.inventory</bundle>
          <bundle>mvn:org.apache.felix/org.apache.felix.webconsole.plugins.ds</bundle>
        </blacklistedBundles>
      </featuresProcessing>
      """;

  private final Path home;
  private volatile Process process;

  /**
   * Unpacks it and changes what docs/embedding.md says to, with Canele's among the boot features.
   */
  Karaf(Path home) throws IOException, InterruptedException {
    this.home = home;
    String archive = Jars.DIRECTORY.resolve("apache-karaf.tar.gz").toString();
    Process tar =
        new ProcessBuilder("tar", "xzf", archive, "--strip-components=1", "--exclude=*/examples")
            .directory(home.toFile())
            .inheritIO()
            .start();
    assertThat(tar.waitFor()).as("tar's status").isZero();
    String features = stockRepository();
    Files.writeString(home.resolve("etc/org.apache.karaf.features.xml"), UNFETCHED);
    Path startup = home.resolve("etc/startup.properties");
    Files.write(
        startup,
        Files.readAllLines(startup).stream().filter(line -> !line.contains("eventadmin")).toList());
    edit(
        "org.apache.karaf.features.cfg",
        keys -> {
          keys.merge("featuresRepositories", features, (stock, ours) -> stock + "," + ours);
          // The stock list also has servers that listen on every interface.
          keys.put("featuresBoot", "framework,system,feature,config,log,canele,canele-mpi-openmpi");
        });
    edit(
        "org.ops4j.pax.url.mvn.cfg",
        keys -> {
          keys.put(
              "org.ops4j.pax.url.mvn.repositories", home.resolve("system").toUri() + "@id=own");
          keys.put("org.ops4j.pax.url.mvn.localRepository", home.resolve("cache").toString());
        });
  }

  /**
   * Copies in what Karaf would fetch from a Maven repository, and returns the features' address.
   */
  private String stockRepository() throws IOException {
    Path features = Jars.DIRECTORY.resolve("canele-features-features.xml");
    String version = null;
    for (MatchResult bundle : OUR_BUNDLE.matcher(Files.readString(features)).results().toList()) {
      version = bundle.group(2);
      publish(Jars.path(bundle.group(1)), "org/canele", bundle.group(1), version, ".jar");
    }
    publish(features, "org/canele", "canele-features", version, "-features.xml");
    publish(Jars.path("karaf-scr"), "org/apache/felix", "org.apache.felix.scr", "2.2.6", ".jar");
    String api = "org.osgi.service.component";
    publish(Jars.path(api), "org/osgi", api, "1.5.1", ".jar");
    return "mvn:org.canele/canele-features/" + version + "/xml/features";
  }

  private void publish(Path file, String group, String artifact, String version, String suffix)
      throws IOException {
    Path directory =
        Files.createDirectories(home.resolve(Path.of("system", group, artifact, version)));
    // Several features may list one bundle.
    Files.copy(
        file,
        directory.resolve(artifact + "-" + version + suffix),
        StandardCopyOption.REPLACE_EXISTING);
  }

  private void edit(String name, Consumer<Properties> change) throws IOException {
    Path file = home.resolve("etc").resolve(name);
    Properties keys = new Properties();
    if (Files.exists(file)) {
      try (Reader in = Files.newBufferedReader(file)) {
        keys.load(in);
      }
    }
    change.accept(keys);
    try (Writer out = Files.newBufferedWriter(file)) {
      keys.store(out, null);
    }
  }

  void configure(String engine, Map<String, Object> values) throws IOException {
    edit(
        "org.canele-" + engine + ".cfg",
        keys -> values.forEach((key, value) -> keys.put(key, value.toString())));
  }

  void deploy(String bundle) throws IOException {
    Files.copy(Jars.path(bundle), home.resolve("deploy").resolve(bundle + ".jar"));
  }

  void start() throws IOException {
    ProcessBuilder builder =
        new ProcessBuilder(home.resolve("bin/karaf").toString(), "server")
            .redirectErrorStream(true)
            .redirectOutput(home.resolve("output").toFile());
    builder.environment().put("JAVA_HOME", System.getProperty("java.home"));
    builder.environment().put("KARAF_EXEC", "exec");
    builder
        .environment()
        .put(
            "JAVA_OPTS",
            "--enable-native-access=ALL-UNNAMED --sun-misc-unsafe-memory-access=allow"
                + " -XX:TieredStopAtLevel=1 -XX:-UsePerfData");
    process = builder.start();
  }

  /** Returns what it has printed and logged. */
  String log() throws IOException {
    Path log = home.resolve("data/log/karaf.log");
    return Files.readString(home.resolve("output"))
        + (Files.exists(log) ? Files.readString(log) : "");
  }

  /** Kills it, which leaves it no time for a goodbye. */
  void kill() {
    if (process != null) {
      process.descendants().forEach(ProcessHandle::destroyForcibly);
      process.destroyForcibly().onExit().join();
    }
  }
}
