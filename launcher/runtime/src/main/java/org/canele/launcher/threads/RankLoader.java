package org.canele.launcher.threads;

/** Defines a rank's own copy of the program's classes, which gives it its own static fields. */
public final class RankLoader extends ClassLoader {
  static {
    registerAsParallelCapable();
  }

  final RankScope scope;
  private final RankClasses classes;

  /** Makes the loader of the rank that has this scope. */
  public RankLoader(RankClasses classes, RankScope scope) {
    super(classes.source);
    this.classes = classes;
    this.scope = scope;
  }

  @Override
  protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
    RankClasses.Definition definition;
    try {
      definition = classes.find(name);
    } catch (ClassNotFoundException missing) {
      // The program may have defined it here itself.
      Class<?> defined = findLoadedClass(name);
      if (defined == null) {
        throw missing;
      }
      return defined;
    }
    Class<?> original = definition.original();
    byte[] bytes = definition.bytes();
    if (bytes == null) {
      return original;
    }
    synchronized (getClassLoadingLock(name)) {
      Class<?> loaded = findLoadedClass(name);
      if (loaded != null) {
        return loaded;
      }
      copyPackage(original.getPackage());
      // Coverage agents pass over a class that does not say where it came from.
      return defineClass(name, bytes, 0, bytes.length, original.getProtectionDomain());
    }
  }

  /** Defines a generated class that only this rank has. */
  Class<?> define(String name, byte[] bytes) {
    return defineClass(name, bytes, 0, bytes.length);
  }

  /** Copies a package's manifest data, from which a program may read its own version. */
  private synchronized void copyPackage(Package original) {
    if (getDefinedPackage(original.getName()) == null) {
      definePackage(
          original.getName(),
          original.getSpecificationTitle(),
          original.getSpecificationVersion(),
          original.getSpecificationVendor(),
          original.getImplementationTitle(),
          original.getImplementationVersion(),
          original.getImplementationVendor(),
          null);
    }
  }
}
