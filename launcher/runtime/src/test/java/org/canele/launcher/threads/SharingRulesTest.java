package org.canele.launcher.threads;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.ObjectStreamClass;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import javax.tools.ToolProvider;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class SharingRulesTest {
  @TempDir Path directory;

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          Object f() { return Main.class.getFields(); }                   | Class.getFields
          Object f() { return java.lang.invoke.MethodHandles.lookup(); }  | MethodHandles.lookup
          void f() { new Thread(() -> {}); }                              | Thread.<init>
          class T extends Thread {}                                       | Thread.<init>
          void f(List<?> all) { all.parallelStream(); }                   | parallelStream
          class L extends ArrayList<L> { Object s = parallelStream(); }   | parallelStream
          void f(int[] all) { Arrays.parallelSetAll(all, i -> i); }       | parallelSetAll
          void f() { java.util.concurrent.ForkJoinPool.commonPool(); }    | commonPool
          void f() throws Exception { new ObjectInputStream(System.in); } | ObjectInputStream
          Object f = (Runnable & Serializable) () -> {};                  | java/lang/invoke
          native void f();                                                | native method
          protected void finalize() {}                                    | finalizer
          void f() { synchronized (Main.class) {} }                       | may lock
          enum E { A; synchronized void f() {} }                          | may lock
          Runnable r = () -> {}; void f() { synchronized (r) {} } | may lock
          static synchronized void f() { Main.class.notify(); } | may lock
          enum E { A; int count; }                                        | enum with state
          enum E { A; final List<E> next = null; }                        | enum with state
          enum E { A; final long made = System.nanoTime(); }              | enum with state
          static int n; enum E { A; final int own = n; }                  | enum with state
          static class S implements Serializable { static Object o = List.of(); } | serializable
          static class S implements Serializable { static synchronized void f() {} } | serializable
          record R() { static Object o = List.of(); } | is a record
          static final int N = Integer.getInteger("n"); | static final int
          interface I { Object O = List.of(); default void f() {} } | default method
          static ObjectStreamField[] serialPersistentFields = {}; | serialization reads
          static class C { static Object o = List.of(); } Runnable f = C::new; | method reference
          """)
  void aProgramThatCouldTellIsRefused(String members, String reason) {
    assertThatThrownBy(() -> load(members))
        .isInstanceOf(NotShareable.class)
        .hasMessageContaining(reason);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "enum E { A { int f() { return 1; } }; int f() { return 0; } } static E e = E.A;",
        "record R(int i) implements Serializable { static int[] table = {1}; void f() { assert i > 0; } }",
        "static int n; static synchronized void f() { n++; } void g() { synchronized (this) { n++; } }",
        "static int n; int f(Object o) { return switch (o) { case String s -> n; default -> 0; }; }",
        "interface I { List<?> ALL = new ArrayList<>(); } interface J { default int f() { return I.ALL.size(); } }",
      })
  void anyOtherIsRewrittenToValidCode(String members) throws Exception {
    ClassLoader shared = load(members);

    for (String file : directory.toFile().list((_, name) -> name.endsWith(".class"))) {
      // Initialising a class verifies it.
      Class<?> type = Class.forName(file.replace(".class", ""), true, shared);
      assertThat(type.getClassLoader()).isSameAs(shared);
    }
  }

  @Test
  void aSerializableClassKeepsItsDefaultVersion() throws Exception {
    ClassLoader shared =
        load(
            "static class S implements Serializable { static int n = 1; int f() { return n; } int g() { return f(); } }");

    try (var plain = new URLClassLoader(new URL[] {directory.toUri().toURL()})) {
      assertThat(ObjectStreamClass.lookup(shared.loadClass("Main$S")).getSerialVersionUID())
          .isEqualTo(ObjectStreamClass.lookup(plain.loadClass("Main$S")).getSerialVersionUID());
    }
  }

  @ParameterizedTest
  @ValueSource(ints = {900, 7000})
  void aMethodMayNotGrowTooLongForTheCompilers(int statements) {
    assertThatThrownBy(() -> load("static int n; void f() {" + "n++;".repeat(statements) + "}"))
        .hasMessageContaining("too long");
  }

  private SharedProgram load(String members) throws Exception {
    Path source =
        Files.writeString(
            directory.resolve("Main.java"),
            "import java.io.*; import java.util.*; class Main {" + members + "}");
    assertThat(
            ToolProvider.getSystemJavaCompiler()
                .run(null, null, null, "-proc:none", "-nowarn", source.toString()))
        .isZero();
    try (var loader = new URLClassLoader(new URL[] {directory.toUri().toURL()})) {
      return SharedProgram.load(
          new RankClasses(loader, type -> type.getClassLoader() != loader), "Main");
    }
  }
}
