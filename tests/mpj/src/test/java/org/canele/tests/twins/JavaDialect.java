package org.canele.tests.twins;

import static org.canele.tests.twins.Dialect.join;

import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;

/** The two Java APIs, by their names for {@code --api}. */
enum JavaDialect implements Dialect {
  MPJ("Start", "Wait") {
    @Override
    public String at(String array, int offset) {
      return array + ", " + offset;
    }

    @Override
    String method(String name) {
      return name;
    }

    @Override
    String constructor(Recipe recipe, Element element) {
      List<String> arguments = recipe.arguments(1, this::ints, this::ints);
      if (recipe.isResized()) {
        int lb = recipe.numbers().getFirst();
        return "Struct(%s, %s, new Datatype[] {MPI.LB, %s, MPI.UB})"
            .formatted(
                ints(List.of(1, 1, 1)),
                ints(List.of(lb, 0, lb + recipe.numbers().getLast())),
                recipe.partNames());
      }
      return "%s(%s, %s)"
          .formatted(recipe.constructor(), join(arguments.toArray()), oldTypes(recipe));
    }
  },

  OPENMPI("start", "waitStatus") {
    @Override
    public String at(String array, int offset) {
      return offset == 0 ? array : "MPI.slice(%s, %s)".formatted(array, offset);
    }

    /** Makes iAllToAllv of Ialltoallv, and sendRecvReplace of Sendrecv_replace. */
    @Override
    String method(String name) {
      String lower = name.toLowerCase(Locale.ROOT).replace("_", "");
      return Pattern.compile(
              "(?<=.)(send|recv|init|replace|bcast|all|to(?=all)|gather|scatter|reduce|scan|ex)")
          .matcher(lower)
          .replaceAll(
              word ->
                  word.group().substring(0, 1).toUpperCase(Locale.ROOT)
                      + word.group().substring(1));
    }

    @Override
    String constructor(Recipe recipe, Element element) {
      String arguments = join(recipe.arguments(element.bytes, this::ints, this::ints).toArray());
      return "create%s(%s)"
          .formatted(
              recipe.constructor().replace("Hv", "HV").replace("Hi", "HI"),
              recipe.isResized()
                  ? join(oldTypes(recipe), arguments)
                  : join(arguments, oldTypes(recipe)));
    }
  };

  private final String startMethod;
  private final String waitMethod;

  JavaDialect(String startMethod, String waitMethod) {
    this.startMethod = startMethod;
    this.waitMethod = waitMethod;
  }

  abstract String method(String name);

  abstract String constructor(Recipe recipe, Element element);

  static String oldTypes(Recipe recipe) {
    return recipe.isStruct() ? "new Datatype[] {" + recipe.partNames() + "}" : recipe.partNames();
  }

  @Override
  public String program(List<String> steps) {
    String api = Dialect.resource(name().toLowerCase(Locale.ROOT) + ".txt");
    return Dialect.assemble(
        Dialect.resource("Twin.java.txt").replace("@API@", api), steps, "() throws MPIException");
  }

  @Override
  public String constant(String name) {
    return "MPI." + name;
  }

  @Override
  public String type(Element element) {
    return constant(element.name());
  }

  @Override
  public String ints(List<Integer> values) {
    return "new int[] {" + join(values.toArray()) + "}";
  }

  @Override
  public String array(String name, Element element, int length, int seed, int span) {
    return "var %s = fill(new %s[%s], %s, %s);"
        .formatted(name, element.inJava(), length, seed, span);
  }

  @Override
  public String show(String label, String array, int length) {
    return "show(\"%s\", %s);".formatted(label, array);
  }

  @Override
  public String derive(String label, Shape made, Recipe recipe) {
    int unit = this == OPENMPI && made.hasStruct() ? 1 : made.element().bytes;
    return "var %1$s = Datatype.%2$s; showType(\"%3$s\", %1$s, %4$s);"
        .formatted(made.name(), constructor(recipe, made.element()), label, unit);
  }

  private String expression(String name, Object... arguments) {
    return "comm.%s(%s)".formatted(method(name), join(arguments));
  }

  @Override
  public String call(String name, Object... arguments) {
    return expression(name, arguments) + ";";
  }

  @Override
  public String callAndShow(String label, Shape type, String name, Object... arguments) {
    return showStatus(label, type, expression(name, arguments));
  }

  @Override
  public String start(String request, String name, Object... arguments) {
    return "var %s = %s".formatted(request, call(name, arguments))
        + (name.endsWith("_init") ? " %s.%s();".formatted(request, startMethod) : "");
  }

  @Override
  public String await(String request) {
    return "%s.%s();".formatted(request, waitMethod);
  }

  @Override
  public String awaitAndShow(String label, Shape type, String request) {
    return showStatus(label, type, "%s.%s()".formatted(request, waitMethod));
  }

  private static String showStatus(String label, Shape type, String status) {
    return "showStatus(\"%s\", %s, %s);".formatted(label, type.name(), status);
  }
}
