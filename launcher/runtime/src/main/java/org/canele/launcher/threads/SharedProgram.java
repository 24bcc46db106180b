package org.canele.launcher.threads;

import static java.util.Objects.requireNonNull;

import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.canele.launcher.threads.RankClasses.Definition;
import org.canele.launcher.threads.RankStatics.Initialiser;

/**
 * The loader of one copy of a program's classes for all ranks, so that the JIT profiles and
 * compiles them once. Each rank still has its own static fields, in a {@link RankStatics}. Only a
 * program that cannot tell the difference runs this way; see {@link SharingRules}.
 */
final class SharedProgram extends ClassLoader {
  static {
    registerAsParallelCapable();
  }

  private final RankClasses classes;
  private final Map<String, Definition> files = new HashMap<>();
  private final List<Initialiser> initialisers = new ArrayList<>();
  private final List<Method> constantInitialisers = new ArrayList<>();
  private final byte[] ofRank;

  private SharedProgram(RankClasses classes, ProgramClasses program)
      throws ReflectiveOperationException {
    super(classes.source);
    this.classes = classes;
    StaticsClass statics = new StaticsClass();
    StaticsUsers users = new StaticsUsers(program);
    for (ProgramClass type : program.all) {
      byte[] file = new StaticsRewriter(type, program, users, statics).rewrite();
      files.put(type.original.getName(), new Definition(type.original, file));
    }
    statics.requireMpiFields(classes.source);
    files.put(StaticsClass.NAME, new Definition(RankStatics.class, statics.shared()));
    ofRank = statics.ofRank();
  }

  /**
   * Loads a program, and makes the ranks' loaders return its classes. Call it before they load any.
   *
   * @throws NotShareable if each rank needs its own copy
   */
  static SharedProgram load(RankClasses classes, String mainClass) {
    try {
      ProgramClasses program = new ProgramClasses(classes, mainClass);
      SharingRules.check(program);
      SharedProgram shared = new SharedProgram(classes, program);
      for (ProgramClass type : program.all) {
        shared.findInitialiser(type);
      }
      List<Class<?>> loaded = new ArrayList<>();
      for (String name : shared.files.keySet()) {
        loaded.add(shared.loadClass(name));
        // This has the JVM verify the class now, while ranks can still get copies instead.
        var _ = loaded.getLast().getDeclaredFields();
      }
      loaded.forEach(classes::share);
      return shared;
    } catch (ReflectiveOperationException | LinkageError | IllegalArgumentException failure) {
      // With a copy for each rank, the program fails only if it reaches the faulty class.
      throw new NotShareable("rewriting it met " + failure);
    }
  }

  private void findInitialiser(ProgramClass type) throws ReflectiveOperationException {
    Method method = null;
    if (type.initialiser != null) {
      method = loadClass(type.original.getName()).getDeclaredMethod(RankStatics.INITIALISER);
      method.setAccessible(true);
      if (!type.hasLazyInitialiser()) {
        constantInitialisers.add(method);
        method = null;
      }
    }
    ProgramClass superclass = type.superclass();
    initialisers.add(
        new Initialiser(
            type.original.getName(), superclass == null ? -1 : superclass.index, method));
  }

  /** Makes a rank's static fields. Its main thread calls this before any code of the program. */
  void enter(RankLoader rank) {
    try {
      Object statics = rank.define(StaticsClass.OF_RANK, ofRank).getConstructor().newInstance();
      ((RankStatics) statics).attach(initialisers);
      for (Method initialiser : constantInitialisers) {
        initialiser.invoke(null);
      }
    } catch (ReflectiveOperationException failure) {
      throw new LinkageError("cannot make a rank's static fields", failure);
    }
  }

  @Override
  protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
    Definition file = files.get(name);
    if (file == null) {
      Definition other = classes.find(name);
      if (other.bytes() != null) {
        throw new ClassNotFoundException(name + " is a class of each rank");
      }
      return other.original();
    }
    synchronized (getClassLoadingLock(name)) {
      Class<?> loaded = findLoadedClass(name);
      byte[] bytes = requireNonNull(file.bytes());
      return loaded != null
          ? loaded
          : defineClass(name, bytes, 0, bytes.length, file.original().getProtectionDomain());
    }
  }
}
