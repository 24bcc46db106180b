package org.canele.launcher.program;

import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.lang.classfile.ClassFile;
import java.lang.classfile.ClassModel;
import java.lang.classfile.constantpool.MemberRefEntry;
import java.lang.classfile.constantpool.Utf8Entry;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Reads class files as a JVM would find them, and loads none. Names have slashes. */
final class ClassFinder implements Closeable {
  private final Map<String, byte[]> compiled;
  private final URLClassLoader files;

  ClassFinder(List<Path> classPath, Map<String, byte[]> compiled) throws IOException {
    List<URL> entries = new ArrayList<>();
    for (Path entry : classPath) {
      entries.add(entry.toUri().toURL());
    }
    this.compiled = compiled;
    this.files = new URLClassLoader(entries.toArray(URL[]::new), null);
  }

  /** Returns null for a class that is not on this path. */
  @Nullable ClassModel find(String name) throws IOException {
    byte[] bytes = compiled.get(name.replace('/', '.'));
    if (bytes == null && files.findResource(name + ".class") != null) {
      try (InputStream in = files.getResourceAsStream(name + ".class")) {
        bytes = in == null ? null : in.readAllBytes();
      }
    }
    return bytes == null ? null : ClassFile.of().parse(bytes);
  }

  /** Tells whether the classes on this path declare the field or method that is referred to. */
  boolean declares(MemberRefEntry member) throws IOException {
    ClassModel type = find(member.owner().asInternalName());
    while (type != null) {
      if (type.methods().stream().anyMatch(each -> is(member, each.methodName(), each.methodType()))
          || type.fields().stream()
              .anyMatch(each -> is(member, each.fieldName(), each.fieldType()))) {
        return true;
      }
      type = find(type.superclass().orElseThrow().asInternalName());
    }
    return false;
  }

  private static boolean is(MemberRefEntry member, Utf8Entry name, Utf8Entry descriptor) {
    return name.equalsString(member.name().stringValue())
        && descriptor.equalsString(member.type().stringValue());
  }

  @Override
  public void close() throws IOException {
    files.close();
  }
}
