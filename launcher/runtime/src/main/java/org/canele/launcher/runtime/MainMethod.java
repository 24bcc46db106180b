package org.canele.launcher.runtime;

import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodHandles.Lookup;
import java.lang.reflect.Constructor;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.Arrays;
import java.util.Optional;
import java.util.stream.Stream;
import org.canele.launcher.message.SetupFailure;
import org.jspecify.annotations.Nullable;

/** A program's {@code main}, chosen by the rules of the Java Language Specification, 12.1.4. */
final class MainMethod {
  private final Class<?> type;
  private final Method method;
  private final @Nullable Constructor<?> constructor;

  private MainMethod(Class<?> type, Method method) {
    this.type = type;
    this.method = method;
    this.constructor = Modifier.isStatic(method.getModifiers()) ? null : constructorOf(type);
    method.setAccessible(true);
  }

  /** Finds the method without running any of the program's code. */
  static MainMethod of(String className) {
    try {
      Class<?> type =
          Class.forName(className, false, Thread.currentThread().getContextClassLoader());
      return new MainMethod(
          type,
          find(type, String[].class)
              .or(() -> find(type))
              .orElseThrow(
                  () ->
                      SetupFailure.of(
                          className + " has no method 'void main(String[])' or 'void main()'")));
    } catch (ClassNotFoundException missing) {
      throw SetupFailure.of("there is no class " + className + " on the class path; see -cp");
    } catch (LinkageError broken) {
      throw SetupFailure.of("cannot load " + className + ": " + broken);
    }
  }

  /** Runs the program, and throws what it throws. */
  void invoke(String[] arguments) throws Throwable {
    Class.forName(type.getName(), true, type.getClassLoader());
    // Method.invoke would first generate adapter classes, which takes 3 ms.
    Lookup lookup = MethodHandles.lookup();
    MethodHandle main = lookup.unreflect(method);
    if (constructor != null) {
      main = main.bindTo(lookup.unreflectConstructor(constructor).invoke());
    }
    if (method.getParameterCount() == 0) {
      main.invokeExact();
    } else {
      main.invokeExact(MpjArguments.before(arguments));
    }
  }

  private static Optional<Method> find(Class<?> type, Class<?>... parameters) {
    Stream<Method> declared =
        Stream.<Class<?>>iterate(type, each -> each != null, Class::getSuperclass)
            .flatMap(each -> Arrays.stream(each.getDeclaredMethods()));
    // The public methods add those that interfaces provide.
    return Stream.concat(declared, Arrays.stream(type.getMethods()))
        .filter(method -> method.getName().equals("main"))
        .filter(method -> Arrays.equals(method.getParameterTypes(), parameters))
        .findFirst()
        .filter(method -> method.getReturnType() == void.class)
        .filter(method -> !Modifier.isPrivate(method.getModifiers()));
  }

  private static Constructor<?> constructorOf(Class<?> type) {
    for (Constructor<?> candidate : type.getDeclaredConstructors()) {
      if (candidate.getParameterCount() == 0
          && !Modifier.isPrivate(candidate.getModifiers())
          && !Modifier.isAbstract(type.getModifiers())) {
        candidate.setAccessible(true);
        return candidate;
      }
    }
    throw SetupFailure.of(
        type.getName()
            + "'s main is not static, so it needs a concrete class with a constructor that is not"
            + " private and has no parameters");
  }
}
