package org.canele.launcher.program;

import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.lang.classfile.ClassFile;
import java.lang.classfile.ClassModel;
import java.lang.classfile.FieldModel;
import java.lang.classfile.MethodModel;
import java.lang.classfile.constantpool.MemberRefEntry;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import org.jspecify.annotations.Nullable;

/**
 * The fields and methods in the jar of one MPI API. Each class is read once, when it is asked for.
 */
final class ApiMembers implements Closeable {
  private final ZipFile jar;
  private final Map<String, Optional<ClassModel>> classes = new HashMap<>();

  ApiMembers(Path file) throws IOException {
    jar = new ZipFile(file.toFile());
  }

  /** Tells whether the API's classes declare the field or method that is referred to. */
  boolean has(MemberRefEntry member) throws IOException {
    ClassModel type = find(member.owner().asInternalName());
    while (type != null
        && !declares(type, member.name().stringValue(), member.type().stringValue())) {
      type = find(type.superclass().orElseThrow().asInternalName());
    }
    return type != null;
  }

  private static boolean declares(ClassModel type, String name, String descriptor) {
    for (MethodModel method : type.methods()) {
      if (method.methodName().equalsString(name) && method.methodType().equalsString(descriptor)) {
        return true;
      }
    }
    for (FieldModel field : type.fields()) {
      if (field.fieldName().equalsString(name) && field.fieldType().equalsString(descriptor)) {
        return true;
      }
    }
    return false;
  }

  private @Nullable ClassModel find(String name) throws IOException {
    Optional<ClassModel> known = classes.get(name);
    if (known == null) {
      ZipEntry entry = jar.getEntry(name + ".class");
      try (InputStream in = entry == null ? null : jar.getInputStream(entry)) {
        known =
            in == null ? Optional.empty() : Optional.of(ClassFile.of().parse(in.readAllBytes()));
      }
      classes.put(name, known);
    }
    return known.orElse(null);
  }

  @Override
  public void close() throws IOException {
    jar.close();
  }
}
