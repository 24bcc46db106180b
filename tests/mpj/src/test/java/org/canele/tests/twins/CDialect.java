package org.canele.tests.twins;

import static org.canele.tests.twins.Dialect.join;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/** MPI's C binding. */
final class CDialect implements Dialect {
  @Override
  public String program(List<String> steps) {
    return Dialect.assemble(Dialect.resource("twin.c"), steps, "(void)");
  }

  @Override
  public String constant(String name) {
    return name.equals("INT2") ? "MPI_2INT" : "MPI_" + name;
  }

  @Override
  public String type(Element element) {
    return constant(element.inC.toUpperCase(Locale.ROOT).replace(' ', '_'));
  }

  @Override
  public String ints(List<Integer> values) {
    return "(int[]){" + join(values.toArray()) + "}";
  }

  @Override
  public String array(String name, Element element, int length, int seed, int span) {
    return "NEW(" + join(element.inC, name, length, seed, span) + ")";
  }

  @Override
  public String at(String array, int offset) {
    return array + " + " + offset;
  }

  @Override
  public String show(String label, String array, int length) {
    return "SHOW(\"%s\", %s, %s)".formatted(label, array, length);
  }

  @Override
  public String derive(String label, Shape made, Recipe recipe) {
    List<String> arguments =
        new ArrayList<>(
            recipe.arguments(
                made.element().bytes,
                lengths -> lengths.size() + ", " + ints(lengths),
                places -> ints(places).replace("int", recipe.inElements() ? "MPI_Aint" : "int")));
    arguments.add(
        recipe.isResized() ? 0 : arguments.size(),
        recipe.isStruct() ? "(MPI_Datatype[]){" + recipe.partNames() + "}" : recipe.partNames());
    String function =
        (recipe.inElements() ? "create_" : "") + recipe.constructor().toLowerCase(Locale.ROOT);
    return "MPI_Datatype %1$s; MPI_Type_%2$s(%3$s, &%1$s); MPI_Type_commit(&%1$s); show_type(\"%4$s\", %1$s);"
        .formatted(made.name(), function, join(arguments.toArray()), label);
  }

  @Override
  public String call(String name, Object... arguments) {
    return "MPI_%s(%s%scomm);".formatted(name, join(arguments), arguments.length > 0 ? ", " : "");
  }

  @Override
  public String callAndShow(String label, Shape type, String name, Object... arguments) {
    return "MPI_%s(%s, comm, &status); %s"
        .formatted(name, join(arguments), showStatus(label, type));
  }

  @Override
  public String start(String request, String name, Object... arguments) {
    return "MPI_Request %1$s; MPI_%2$s(%3$s, comm, &%1$s);"
            .formatted(request, name, join(arguments))
        + (name.endsWith("_init") ? " MPI_Start(&" + request + ");" : "");
  }

  @Override
  public String await(String request) {
    return "MPI_Wait(&" + request + ", &status);";
  }

  @Override
  public String awaitAndShow(String label, Shape type, String request) {
    return await(request) + " " + showStatus(label, type);
  }

  private static String showStatus(String label, Shape type) {
    return "show_status(\"%s\", %s);".formatted(label, type.name());
  }
}
