package org.canele.launcher.threads;

import java.io.IOException;
import java.io.InputStream;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * The classes of which each rank has its own copy, read and rewritten once for all. Those of the
 * JDK are never among them. Any thread may call any method.
 */
public final class RankClasses {
  final ClassLoader source;
  private final Predicate<Class<?>> isShared;
  private final Predicate<String> triggers;
  private final Map<String, Definition> known = new ConcurrentHashMap<>();

  /**
   * A class of the source.
   *
   * @param bytes what a rank defines its copy from, or null if all use the original
   */
  @SuppressWarnings("ArrayRecordComponent") // Definitions are never compared.
  record Definition(Class<?> original, byte @Nullable [] bytes) {}

  /**
   * Returns an instance that rewrites only the classes that call {@code exit} or {@code halt}.
   * Rewriting is kept to a minimum because coverage tools do not count a rewritten class.
   */
  public static RankClasses withOwnExit(ClassLoader source, Predicate<Class<?>> isShared) {
    return new RankClasses(source, isShared, ClassRewriter::isExit);
  }

  /** Takes the loader that has the classes, and the test for those that all ranks share. */
  RankClasses(ClassLoader source, Predicate<Class<?>> isShared) {
    this(source, isShared, ClassRewriter::needsRewriting);
  }

  private RankClasses(
      ClassLoader source, Predicate<Class<?>> isShared, Predicate<String> triggers) {
    this.triggers = triggers;
    this.source = source;
    this.isShared = isShared;
  }

  /** Tells whether one of {@code names} is the class, or a package or class that it lies in. */
  public static boolean isAmong(Class<?> type, List<String> names) {
    String own = type.getName();
    for (String name : names) {
      if (own.equals(name) || own.startsWith(name + ".") || own.startsWith(name + "$")) {
        return true;
      }
    }
    return false;
  }

  Definition find(String name) throws ClassNotFoundException {
    Definition definition = known.get(name);
    if (definition == null) {
      Class<?> original = source.loadClass(name);
      // The ranks start together, and would otherwise all rewrite the same class.
      definition = known.computeIfAbsent(name, _ -> new Definition(original, ownBytes(original)));
    }
    return definition;
  }

  /** Makes all ranks use this class for its name. */
  void share(Class<?> type) {
    known.put(type.getName(), new Definition(type, null));
  }

  private byte @Nullable [] ownBytes(Class<?> original) {
    byte[] file = fileOf(original);
    try {
      return file == null ? null : ClassRewriter.rewrite(file, triggers);
    } catch (IllegalArgumentException failure) {
      throw cannotCopy(original, failure);
    }
  }

  /** Returns a class's file, or null if all ranks use the original class. */
  byte @Nullable [] fileOf(Class<?> original) {
    boolean ofJdk =
        original.getClassLoader() == null
            || (original.getModule().isNamed()
                && original.getModule().getName().matches("(java|jdk)\\..*"));
    if (ofJdk || isShared.test(original)) {
      return null;
    }
    try (InputStream in =
        original.getModule().getResourceAsStream(original.getName().replace('.', '/') + ".class")) {
      // A class that was made at run time has no file.
      return in == null ? null : in.readAllBytes();
    } catch (IOException failure) {
      throw cannotCopy(original, failure);
    }
  }

  private static LinkageError cannotCopy(Class<?> original, Exception failure) {
    return new LinkageError(
        "cannot make a rank's copy of " + original.getName() + ": " + failure, failure);
  }
}
