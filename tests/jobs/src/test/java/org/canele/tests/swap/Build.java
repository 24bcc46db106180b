package org.canele.tests.swap;

import static java.lang.constant.ConstantDescs.CD_Object;
import static java.lang.constant.ConstantDescs.CD_void;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.lang.classfile.ClassFile;
import java.lang.classfile.ClassHierarchyResolver;
import java.lang.classfile.ClassModel;
import java.lang.classfile.ClassTransform;
import java.lang.classfile.CodeBuilder;
import java.lang.classfile.CodeElement;
import java.lang.classfile.CodeTransform;
import java.lang.classfile.MethodModel;
import java.lang.classfile.MethodTransform;
import java.lang.classfile.instruction.ConstantInstruction;
import java.lang.constant.ClassDesc;
import java.lang.constant.MethodTypeDesc;
import java.lang.reflect.AccessFlag;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.jar.JarEntry;
import java.util.jar.JarInputStream;
import java.util.jar.JarOutputStream;
import java.util.jar.Manifest;
import org.canele.launcher.catalog.Catalog;
import org.canele.tests.swap.rank.Probe;

/** Another build of a released bundle, made by rewriting its manifest and classes. */
final class Build {
  private final Manifest manifest;
  private final Map<String, byte[]> files = new TreeMap<>();

  /** Takes an artifact's name without "canele-", such as {@code drivers-shm}. */
  Build(String artifact) throws IOException {
    try (InputStream in = Catalog.class.getResourceAsStream("bundles/canele-" + artifact + ".jar");
        JarInputStream jar = new JarInputStream(Objects.requireNonNull(in, artifact))) {
      manifest = jar.getManifest();
      for (JarEntry entry = jar.getNextJarEntry(); entry != null; entry = jar.getNextJarEntry()) {
        files.put(entry.getName(), jar.readAllBytes());
      }
    }
  }

  /** Sets a header, or with null removes it. */
  Build header(String name, String value) {
    manifest.getMainAttributes().keySet().removeIf(key -> key.toString().equals(name));
    if (value != null) {
      manifest.getMainAttributes().putValue(name, value);
    }
    return this;
  }

  /** Adds the files of another build whose names begin with {@code prefix}. */
  Build withCopyOf(Build other, String prefix) {
    other.files.keySet().stream()
        .filter(name -> name.startsWith(prefix))
        .forEach(name -> files.put(name, other.files.get(name)));
    return this;
  }

  /** Replaces a string constant wherever code loads it. */
  Build replacing(String text, String replacement) {
    CodeTransform replace =
        (code, element) -> {
          if (element instanceof ConstantInstruction load && text.equals(load.constantValue())) {
            code.ldc(replacement);
          } else {
            code.with(element);
          }
        };
    return rewrite(_ -> ClassTransform.transformingMethodBodies(replace));
  }

  /** Has each public method first tell the rank's {@link Probe}. */
  Build probed(String label) {
    return rewrite(
        type ->
            (builder, element) -> {
              if (element instanceof MethodModel method && method.flags().has(AccessFlag.PUBLIC)) {
                String owner = type.thisClass().asSymbol().displayName();
                String site = label + "/" + owner + "." + method.methodName().stringValue();
                builder.transformMethod(method, MethodTransform.transformingCode(new Tell(site)));
              } else {
                builder.with(element);
              }
            });
  }

  Path writeIn(Path directory) throws IOException {
    Path file = Files.createTempFile(directory, "a build ", ".jar");
    try (JarOutputStream jar = new JarOutputStream(Files.newOutputStream(file), manifest)) {
      for (Map.Entry<String, byte[]> entry : files.entrySet()) {
        jar.putNextEntry(new JarEntry(entry.getKey()));
        jar.write(entry.getValue());
      }
    }
    return file;
  }

  private Build rewrite(Function<ClassModel, ClassTransform> transform) {
    ClassHierarchyResolver hierarchy =
        ClassHierarchyResolver.ofResourceParsing(this::open)
            .orElse(ClassHierarchyResolver.ofClassLoading(Build.class.getClassLoader()));
    ClassFile format = ClassFile.of(ClassFile.ClassHierarchyResolverOption.of(hierarchy));
    files.replaceAll(
        (name, bytes) -> {
          if (!name.endsWith(".class")) {
            return bytes;
          }
          ClassModel type = format.parse(bytes);
          return format.transformClass(type, transform.apply(type));
        });
    return this;
  }

  private InputStream open(ClassDesc type) {
    String descriptor = type.descriptorString();
    byte[] bytes = files.get(descriptor.substring(1, descriptor.length() - 1) + ".class");
    return bytes == null ? null : new ByteArrayInputStream(bytes);
  }

  /** Begins with {@code ((Consumer) System.getProperties().get(KEY)).accept(site)}. */
  private record Tell(String site) implements CodeTransform {
    @Override
    public void atStart(CodeBuilder code) {
      ClassDesc properties = ClassDesc.of("java.util.Properties");
      ClassDesc consumer = ClassDesc.of("java.util.function.Consumer");
      code.invokestatic(
              ClassDesc.of("java.lang.System"), "getProperties", MethodTypeDesc.of(properties))
          .ldc(Probe.KEY)
          .invokevirtual(properties, "get", MethodTypeDesc.of(CD_Object, CD_Object))
          .checkcast(consumer)
          .ldc(site)
          .invokeinterface(consumer, "accept", MethodTypeDesc.of(CD_void, CD_Object));
    }

    @Override
    public void accept(CodeBuilder code, CodeElement element) {
      code.with(element);
    }
  }
}
