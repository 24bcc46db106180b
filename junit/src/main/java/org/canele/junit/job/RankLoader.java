package org.canele.junit.job;

import java.io.IOException;
import java.io.InputStream;
import java.net.URL;
import java.util.function.ObjIntConsumer;
import java.util.function.Predicate;
import org.canele.launcher.host.ClassPathHost;
import org.canele.mpi.Mpi;

/** Defines some of its parent's classes again, so that a rank has its own static state. */
public class RankLoader extends ClassLoader {
  private final Predicate<String> isOwn;
  private final ClassPathHost host;

  /** Makes the loader of the rank that {@code host} serves. The JDK's classes are never its own. */
  public RankLoader(ClassLoader parent, Predicate<String> isOwn, ClassPathHost host) {
    super(parent);
    this.isOwn = isOwn;
    this.host = host;
  }

  final ClassPathHost host() {
    return host;
  }

  /** Joins the rank's package {@code mpi}, if there is one, to {@code service}. */
  public final void hostMpi(Mpi service) {
    ObjIntConsumer<String> exit =
        (message, status) -> {
          throw new Aborted(message, status);
        };
    try {
      loadClass("mpi.host.Host")
          .getMethod("use", Mpi.class, ObjIntConsumer.class)
          .invoke(null, service, exit);
    } catch (ClassNotFoundException nativeInterfacesOnly) {
      // There is nothing to join.
    } catch (ReflectiveOperationException foreign) {
      throw new LinkageError("the package mpi on the class path is not Canele's", foreign);
    }
  }

  @Override
  protected final synchronized Class<?> loadClass(String name, boolean resolve)
      throws ClassNotFoundException {
    Class<?> loaded = findLoadedClass(name);
    if (loaded != null) {
      return loaded;
    }
    Class<?> original = getParent().loadClass(name);
    URL file = isOwn.test(name) ? getResource(name.replace('.', '/') + ".class") : null;
    return file == null || file.getProtocol().equals("jrt") || original.getClassLoader() == null
        ? original
        : copy(original, file);
  }

  private Class<?> copy(Class<?> original, URL file) throws ClassNotFoundException {
    try (InputStream in = file.openStream()) {
      byte[] bytes = in.readAllBytes();
      // Coverage agents pass over a class that does not say where it came from.
      return defineClass(
          original.getName(), bytes, 0, bytes.length, original.getProtectionDomain());
    } catch (IOException unreadable) {
      throw new ClassNotFoundException(original.getName(), unreadable);
    }
  }
}
