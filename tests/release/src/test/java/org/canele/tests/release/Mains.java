package org.canele.tests.release;

import java.lang.reflect.Constructor;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.canele.coll.Group;

/** A rank that runs several programs in turn, which spares each the start of a job. */
final class Mains {
  private Mains() {}

  static void main(String[] programs) throws Exception {
    try (Group all = Group.open("mains")) {
      // Enough for TCP to turn to the C library, where it may.
      all.broadcast(new double[3 << 20], 0);
      if (all.rank() == 0) {
        IO.println(
            "/dev/shm " + Files.readString(Path.of("/proc/self/maps")).contains("/dev/shm/"));
      }
      for (String program : programs) {
        all.barrier();
        run(Class.forName(program));
      }
    }
  }

  private static void run(Class<?> program) throws ReflectiveOperationException {
    Method main =
        Stream.of(program.getDeclaredMethods())
            .filter(method -> method.getName().equals("main"))
            .findFirst()
            .orElseThrow();
    main.setAccessible(true);
    Object[] arguments =
        main.getParameterCount() == 0 ? new Object[0] : new Object[] {new String[0]};
    main.invoke(Modifier.isStatic(main.getModifiers()) ? null : construct(program), arguments);
  }

  private static Object construct(Class<?> program) throws ReflectiveOperationException {
    Constructor<?> constructor = program.getDeclaredConstructor();
    constructor.setAccessible(true);
    return constructor.newInstance();
  }
}
