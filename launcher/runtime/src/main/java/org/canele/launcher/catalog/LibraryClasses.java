package org.canele.launcher.catalog;

import java.security.ProtectionDomain;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Tells which classes on the class path are Canele's own. */
public final class LibraryClasses {
  private static final ProtectionDomain RUNTIME = LibraryClasses.class.getProtectionDomain();

  /**
   * The jar of the MPI bindings. The package name is not enough to recognise them, because a
   * program may have its own classes in {@code mpi}.
   */
  private static final @Nullable ProtectionDomain MPI = jarOfMpi();

  /**
   * The library classes that each rank needs its own copy of. {@code MPI} keeps the rank's handles
   * in static fields, and {@code TrainingProgram} runs as a program.
   */
  private static final Set<String> OF_EACH_RANK = Set.of("mpi.MPI", "mpi.host.TrainingProgram");

  private LibraryClasses() {}

  /** Tells whether ranks that are threads can share one copy of a class. */
  public static boolean isShared(Class<?> type) {
    return isOwn(type) && !OF_EACH_RANK.contains(type.getName().split("\\$", 2)[0]);
  }

  /** Tells whether the class of that name is the library's or its framework's. */
  public static boolean has(String name) {
    if (name.startsWith("org.apache.felix.") || name.startsWith("org.osgi.")) {
      return true;
    }
    if (Stream.of("org.canele.", "mpi.", "mpjbuf.").noneMatch(name::startsWith)) {
      return false;
    }
    Class<?> type = Class.forName(LibraryClasses.class.getModule(), name);
    // A bundle that has replaced one of Canele's may have classes that the class path lacks.
    return type == null || isOwn(type);
  }

  private static boolean isOwn(Class<?> type) {
    ProtectionDomain jar = type.getProtectionDomain();
    return jar.equals(RUNTIME) || jar.equals(MPI);
  }

  private static @Nullable ProtectionDomain jarOfMpi() {
    Class<?> host = Class.forName(LibraryClasses.class.getModule(), "mpi.host.Host");
    return host == null ? null : host.getProtectionDomain();
  }
}
