package org.canele.tests.jobs.programs;

import java.lang.reflect.Constructor;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.Arrays;
import java.util.stream.Stream;

/**
 * Runs several programs in turn, which spares each the start of a job. Each argument is a class and
 * its own arguments, with spaces between.
 */
public final class Mains {
  private Mains() {}

  static void main(String[] programs) throws Exception {
    for (String program : programs) {
      String[] words = program.split(" ");
      run(Class.forName(words[0]), Arrays.copyOfRange(words, 1, words.length));
    }
  }

  private static void run(Class<?> program, String[] words) throws ReflectiveOperationException {
    Method main =
        Stream.of(program.getDeclaredMethods())
            .filter(method -> method.getName().equals("main"))
            .findFirst()
            .orElseThrow();
    main.setAccessible(true);
    Object[] arguments = main.getParameterCount() == 0 ? new Object[0] : new Object[] {words};
    main.invoke(Modifier.isStatic(main.getModifiers()) ? null : construct(program), arguments);
  }

  private static Object construct(Class<?> program) throws ReflectiveOperationException {
    Constructor<?> constructor = program.getDeclaredConstructor();
    constructor.setAccessible(true);
    return constructor.newInstance();
  }
}
