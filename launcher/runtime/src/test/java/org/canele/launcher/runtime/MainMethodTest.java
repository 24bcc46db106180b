package org.canele.launcher.runtime;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import org.canele.CaneleException;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Each main tells that it ran by throwing. */
class MainMethodTest {
  @ParameterizedTest
  @CsvSource({
    "Classic, classic x",
    "StaticBare, static bare",
    "Instance, instance x",
    "Both, with arguments",
    "Inherits, instance x",
    "Defaulted, default",
    "PrivateAndBare, bare"
  })
  void everyFormOfMainRuns(String type, String expected) {
    MainMethod main = MainMethod.of(MainMethodTest.class.getName() + "$" + type);

    assertThatThrownBy(() -> main.invoke(new String[] {"x"})).hasMessage(expected);
  }

  @ParameterizedTest
  @CsvSource({
    "Absent, there is no class",
    "NotVoid, has no method",
    "NoConstructor, needs a concrete class with a constructor"
  })
  void aClassThatCannotRunIsExplained(String type, String expected) {
    assertThatThrownBy(() -> MainMethod.of(MainMethodTest.class.getName() + "$" + type))
        .isInstanceOf(CaneleException.class)
        .hasMessageContaining(expected);
  }

  static class Classic {
    public static void main(String[] args) throws Exception {
      throw new Exception("classic " + args[0]);
    }
  }

  static class StaticBare {
    static void main() throws Exception {
      throw new Exception("static bare");
    }
  }

  static class Instance {
    protected void main(String... args) throws Exception {
      throw new Exception("instance " + args[0]);
    }
  }

  static class Both {
    static void main() throws Exception {
      throw new Exception("bare");
    }

    void main(String[] args) throws Exception {
      throw new Exception("with arguments");
    }
  }

  static class Inherits extends Instance {}

  interface WithMain {
    default void main() throws Exception {
      throw new Exception("default");
    }
  }

  static class Defaulted implements WithMain {}

  static class PrivateAndBare {
    private static void main(String[] args) throws Exception {
      throw new Exception("private");
    }

    void main() throws Exception {
      throw new Exception("bare");
    }
  }

  static class NotVoid {
    static int main() {
      return 0;
    }
  }

  record NoConstructor(int value) {
    void main() {}
  }
}
