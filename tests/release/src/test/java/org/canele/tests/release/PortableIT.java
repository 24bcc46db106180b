package org.canele.tests.release;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.canele.tests.jobs.Shell;
import org.canele.tests.jobs.programs.LongBroadcast;
import org.canele.tests.jobs.programs.Mains;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** Canele takes what only Linux has by {@code os.name}, so another name turns it all off. */
class PortableIT {
  private static final String ELSEWHERE = "-Dos.name=Elsewhere";
  private static final List<String> EXAMPLES =
      List.of(
          "Hello",
          "Heat",
          "Clusters",
          "Ticker",
          "HashTable",
          "BlobStore",
          "SparseRows",
          "ConjugateGradient");

  @RegisterExtension final Shell shell = new Shell();

  @Tag("thorough")
  @Test
  void theExamplesRunOverTcpWithNothingThatOnlyLinuxHas() throws Exception {
    assertTheExamplesRunElsewhere("tcp");
  }

  @Test
  void theExamplesRunWithNothingThatOnlyLinuxHas() throws Exception {
    // First with Linux's facilities, to show that their use would be seen.
    assertThat(run("-Dlinux", "shm", List.of())).containsExactly("/dev/shm true");
    run("-Dlinux", "tcp", List.of());
    assertThat(hasLinkedToC()).isTrue();

    assertTheExamplesRunElsewhere("shm");
  }

  private void assertTheExamplesRunElsewhere(String driver) throws Exception {
    List<String> lines = run(ELSEWHERE, driver, EXAMPLES);

    assertThat(lines)
        .hasSizeGreaterThan(EXAMPLES.size())
        .contains(
            "/dev/shm false",
            "Hello from rank 1 of 2",
            "3 clusters found in 30000 points",
            "2 ranks added to 1000 keys, and every count is right",
            "20 blobs came back unchanged");
    assertThat(hasLinkedToC()).isFalse();
  }

  private List<String> run(String property, String driver, List<String> examples) throws Exception {
    List<String> words =
        new ArrayList<>(List.of(Mains.class.getName(), LongBroadcast.class.getName()));
    words.addAll(examples);
    for (Path log : logs()) {
      Files.delete(log);
    }
    // A start-up cache would bring in classes that the rank never uses.
    String options =
        "-n 2 -J-XX:AOTMode=off -J-Xlog:class+load:file=classes-%p.log --drivers " + driver;
    return shell.example(options + " " + property, words.toArray(String[]::new)).lines();
  }

  private boolean hasLinkedToC() throws Exception {
    assertThat(logs()).hasSize(2);
    boolean linked = false;
    for (Path log : logs()) {
      linked |= Files.readString(log).contains("jdk.internal.foreign.abi.DowncallLinker");
    }
    return linked;
  }

  private List<Path> logs() throws Exception {
    try (var files = Files.list(shell.directory())) {
      return files.filter(file -> file.toString().endsWith(".log")).toList();
    }
  }
}
