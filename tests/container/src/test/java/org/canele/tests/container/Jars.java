package org.canele.tests.container;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.jar.Attributes;
import java.util.jar.JarEntry;
import java.util.jar.JarFile;
import java.util.jar.JarInputStream;
import java.util.jar.JarOutputStream;
import java.util.jar.Manifest;
import org.osgi.framework.Constants;

/** The jars that the build has made, and those that tests make. */
final class Jars {
  static final Path DIRECTORY = Path.of(System.getProperty("canele.test.bundles"));

  private static final String COMPONENT =
      """
      <scr:component xmlns:scr="http://www.osgi.org/xmlns/scr/v1.4.0" name="%1$s" immediate="true" init="2">
        <implementation class="%1$s"/>
        <service><provide interface="%2$s"/></service>
        <reference name="sendRecv" interface="org.canele.sendrecv.SendRecv"
            target="(canele.job.size=2)" parameter="0"/>
        <reference name="log" interface="org.osgi.service.log.LoggerFactory" parameter="1"/>
      </scr:component>
      """;

  private Jars() {}

  static Path path(String name) {
    return DIRECTORY.resolve(name + ".jar");
  }

  static String exports(String name) throws IOException {
    try (JarFile jar = new JarFile(path(name).toFile())) {
      return jar.getManifest().getMainAttributes().getValue(Constants.EXPORT_PACKAGE);
    }
  }

  /** Returns a built bundle as its next release. */
  static byte[] withVersion(String name, String version) throws IOException {
    try (JarInputStream jar = new JarInputStream(Files.newInputStream(path(name)))) {
      Map<String, byte[]> files = new LinkedHashMap<>();
      for (JarEntry entry = jar.getNextJarEntry(); entry != null; entry = jar.getNextJarEntry()) {
        files.put(entry.getName(), jar.readAllBytes());
      }
      jar.getManifest().getMainAttributes().putValue(Constants.BUNDLE_VERSION, version);
      return pack(jar.getManifest(), files);
    }
  }

  /**
   * Returns a user's bundle of one component, which takes the SendRecv of a job of two and a
   * logger, and is a service of the interface that it implements first.
   */
  static byte[] client(Class<?> component) throws IOException {
    return client(
        component,
        "org.canele,org.canele.sendrecv,org.osgi.service.log",
        COMPONENT.formatted(component.getName(), component.getInterfaces()[0].getName()));
  }

  /** Returns a user's bundle of one component, which {@code xml} describes. */
  static byte[] client(Class<?> component, String imports, String xml) throws IOException {
    Manifest manifest = new Manifest();
    Attributes headers = manifest.getMainAttributes();
    headers.put(Attributes.Name.MANIFEST_VERSION, "1.0");
    headers.putValue(Constants.BUNDLE_MANIFESTVERSION, "2");
    headers.putValue(Constants.BUNDLE_SYMBOLICNAME, component.getName());
    headers.putValue(Constants.IMPORT_PACKAGE, imports);
    headers.putValue("Service-Component", "component.xml");
    Map<String, byte[]> files = new LinkedHashMap<>();
    files.put("component.xml", xml.getBytes(StandardCharsets.UTF_8));
    for (Class<?> member : component.getNestMembers()) {
      String file = member.getName().replace('.', '/') + ".class";
      try (InputStream in = component.getResourceAsStream("/" + file)) {
        files.put(file, in.readAllBytes());
      }
    }
    return pack(manifest, files);
  }

  private static byte[] pack(Manifest manifest, Map<String, byte[]> files) throws IOException {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (JarOutputStream jar = new JarOutputStream(bytes, manifest)) {
      for (Map.Entry<String, byte[]> file : files.entrySet()) {
        jar.putNextEntry(new JarEntry(file.getKey()));
        jar.write(file.getValue());
      }
    }
    return bytes.toByteArray();
  }
}
