package org.canele.tests.twins;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Writes the parts of a program in one language and API. Calls go by their names in C. */
interface Dialect {
  /** Returns a program that runs these blocks of statements in order. */
  String program(List<String> steps);

  String constant(String name);

  String type(Element element);

  String ints(List<Integer> values);

  /** Declares an array of values from {@code -span / 2} on, which differ from rank to rank. */
  String array(String name, Element element, int length, int seed, int span);

  /** Returns the argument or arguments for an array from an offset on. */
  String at(String array, int offset);

  /** Prints a hash of the whole array. */
  String show(String label, String array, int length);

  /** Declares and commits a datatype, and prints its size and bounds in bytes. */
  String derive(String label, Shape made, Recipe recipe);

  String call(String name, Object... arguments);

  /** Makes a call, and prints its status. */
  String callAndShow(String label, Shape type, String name, Object... arguments);

  /** Declares a request and starts it, even if it is persistent. */
  String start(String request, String name, Object... arguments);

  String await(String request);

  /** Waits, and prints the status. */
  String awaitAndShow(String label, Shape type, String request);

  static String join(Object... arguments) {
    return Stream.of(arguments).map(String::valueOf).collect(Collectors.joining(", "));
  }

  /** Fills in a frame with a function for each step, and a call to each. */
  static String assemble(String frame, List<String> steps, String signature) {
    StringBuilder functions = new StringBuilder();
    StringBuilder calls = new StringBuilder();
    for (int i = 0; i < steps.size(); i++) {
      functions.append("static void step%s%s {\n%s}\n\n".formatted(i, signature, steps.get(i)));
      calls.append("step%s();\n".formatted(i));
    }
    return frame.replace("@STEPS@", functions).replace("@CALLS@", calls);
  }

  static String resource(String name) {
    try (InputStream in = Dialect.class.getResourceAsStream(name)) {
      return new String(in.readAllBytes(), StandardCharsets.UTF_8);
    } catch (IOException unreadable) {
      throw new UncheckedIOException(unreadable);
    }
  }
}
