package org.canele.tests.release;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import javax.tools.DiagnosticCollector;
import javax.tools.JavaCompiler;
import javax.tools.JavaFileObject;
import javax.tools.StandardJavaFileManager;
import javax.tools.ToolProvider;
import org.canele.tests.jobs.Shell;
import org.canele.tests.jobs.programs.Mains;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** Every block of Java in the manual compiles, and those that need no stand-in run. */
class SamplesIT {
  /** The one type that the page on drivers leaves to its reader. */
  private static final String MY_ENDPOINT =
      """
      package manual.drivers;
      import org.canele.core.driver.*;
      record MyEndpoint(DriverHost host, String name, String address, Profile profile, int poll,
          boolean arm) implements Endpoint {
        MyEndpoint(DriverHost host) { this(host, "", "", null, 0, false); }
        public Rail dial(int peer, String address) { return null; }
        public void close() {}
      }
      """;

  @RegisterExtension final Shell shell = new Shell();

  private final JavaCompiler compiler = ToolProvider.getSystemJavaCompiler();
  private final StandardJavaFileManager files = compiler.getStandardFileManager(null, null, null);

  @Test
  void theSamplesCompileAndTheWholeOnesRun() throws Exception {
    shell.write("manual/drivers/MyEndpoint.java", MY_ENDPOINT);
    List<String> whole = new ArrayList<>();
    for (Page page : Page.all()) {
      for (Sample sample : samplesOf(page)) {
        if (!errorsIn(sample, false).isEmpty()) {
          assertThat(errorsIn(sample, true)).as("%s: %s", page.name(), sample.code()).isEmpty();
        } else if (sample.source(false).contains("void main")) {
          whole.add(sample.className());
        }
      }
    }

    ProcessBuilder job =
        shell.command(Shell.CANELE, "run", "-n", "2", "--api", "openmpi", Shell.QUICK);
    job.command().addAll(List.of("-cp", classPath(), Mains.class.getName()));
    job.command().addAll(whole);
    assertThat(whole).hasSizeGreaterThan(4);
    assertThat(shell.run(job).lines()).contains("rank 0 heard from rank 1");
  }

  private static List<Sample> samplesOf(Page page) {
    List<Sample> samples = new ArrayList<>();
    for (Page.Block block : page.blocks()) {
      // GettingStartedIT builds those of its own page.
      if (block.language().equals("java") && !page.name().equals("getting-started")) {
        samples.add(
            new Sample("manual." + page.name().replace('-', '_'), samples.size(), block.code()));
      }
    }
    return samples;
  }

  private List<String> errorsIn(Sample sample, boolean withStandIns) throws IOException {
    Path file =
        shell.write(sample.className().replace('.', '/') + ".java", sample.source(withStandIns));
    DiagnosticCollector<JavaFileObject> said = new DiagnosticCollector<>();
    List<String> options =
        List.of("-proc:none", "-cp", classPath(), "-d", shell.directory().toString());
    boolean compiled =
        compiler.getTask(null, files, said, options, null, files.getJavaFileObjects(file)).call();
    return compiled ? List.of() : said.getDiagnostics().stream().map(Object::toString).toList();
  }

  private String classPath() {
    // The tests' class path has the other package mpi too.
    return String.join(
        ":",
        shell.directory().toString(),
        Shell.ROOT + "/launcher/dist/target/canele/api/openmpi/canele-mpi-openmpi.jar",
        System.getProperty("java.class.path"));
  }
}
