package org.canele.launcher.program;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ProgramTest {
  @TempDir Path directory;

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          App.java    | void main() {}                                            | App
          my-app.java | public class Other { void main() {} }                     | Other
          App.java    | record Helper() {} class App { void main() {} }           | App
          App.java    | class First { void main() {} } class App {}               | First
          App.java    | package in.no.such.directory; class App { void main() {} } | in.no.such.directory.App
          """)
  void theMainClassOfASourceFileIsFoundAsJavaFindsIt(String name, String source, String main)
      throws IOException {
    Program program = compile(name, source);

    assertThat(program.mainClass()).isEqualTo(main);
    assertThat(program.compiled()).containsKey(main);
  }

  @Test
  void sourceFilesThatTheProgramUsesAreCompiledWithIt() throws IOException {
    write("org/lib/Lib.java", "package org.lib; public class Lib {}");

    Program program = compile("org/app/App.java", "package org.app; class App { org.lib.Lib x; }");

    assertThat(program.compiled()).containsOnlyKeys("org.app.App", "org.lib.Lib");
  }

  @Test
  void anEmptySourceFileAndAJarThatIsNoneAreRefused() {
    assertThatThrownBy(() -> compile("Empty.java", "")).hasMessageContaining("declares no class");
    assertThatThrownBy(() -> compile("text.jar", "text")).hasMessageContaining("as a jar");
  }

  @Test
  void aWildcardStandsForTheJarsOfItsDirectory() throws IOException {
    Path jar = write("lib/a.jar", "");
    write("lib/notes.txt", "");

    assertThat(ClassPath.of(List.of(), directory + "/lib/*:classes:").user())
        .containsExactly(jar, Path.of("classes"), Path.of("."));
  }

  private Program compile(String name, String source) throws IOException {
    return Program.of(write(name, source).toString(), ClassPath.of(List.of(), "none"), false);
  }

  private Path write(String name, String text) throws IOException {
    Files.createDirectories(directory.resolve(name).getParent());
    return Files.writeString(directory.resolve(name), text);
  }
}
