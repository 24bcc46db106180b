package org.canele.tests.release;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.abort;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.canele.tests.jobs.Result;
import org.canele.tests.jobs.Shell;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** The manual's links, and each command in its blocks, typed in a checkout. */
class ManualIT {
  private static final Pattern COMMAND =
      Pattern.compile(
          "(\\./canele|canele|java|mvn|srun|mpiexec|mpirun|sbatch|salloc|examples/\\S+)( .*)?");

  /** Why a command cannot be typed here, by a pattern that is found in it. */
  private static final Map<String, String> NOT_HERE =
      Map.of(
          "^(\\./canele (test|bench|baseline)|mvn) ?", "it builds or measures for minutes",
          "--job ", "it belongs to a job that runs for long; CtlCommandIT gives the same orders",
          "\\bMain\\b|app\\.jar", "the program is the reader's own",
          "verbs|canele paths", "it needs RDMA hardware; the tier rdma has the same commands",
          "DeviceMemory.java cuda", "it needs a GPU",
          "^(srun|mpiexec|mpirun|sbatch|salloc) |--host",
              "it needs a cluster; the tier cluster has one");

  @RegisterExtension final Shell shell = new Shell();

  static Stream<String> commands() throws IOException {
    return Page.all().stream()
        .filter(page -> !page.name().equals("getting-started"))
        .flatMap(page -> page.blocks().stream())
        .filter(block -> List.of("", "sh").contains(block.language()))
        .flatMap(block -> block.code().replace("\\\n", "").lines())
        .map(line -> line.replaceAll(" +#.*", ""))
        .filter(COMMAND.asMatchPredicate())
        .distinct();
  }

  @ParameterizedTest
  @MethodSource("commands")
  void aCommandSucceedsWithNoWarning(String command) throws Exception {
    NOT_HERE.forEach(
        (pattern, reason) -> {
          if (Pattern.compile(pattern).matcher(command).find()) {
            abort(reason);
          }
        });
    for (String name : List.of("canele", "examples")) {
      Files.createSymbolicLink(shell.directory().resolve(name), Shell.ROOT.resolve(name));
    }

    ProcessBuilder typed = shell.command("sh", "-c", "PATH=$PWD:$PATH; " + command);
    // These end before the optimising compiler would have paid for itself.
    typed.environment().put("JAVA_TOOL_OPTIONS", "-XX:TieredStopAtLevel=1");

    Result result = shell.run(typed);

    assertThat(result.status()).as(result.err()).isZero();
    assertThat(result.err())
        .doesNotContainIgnoringCase("warning")
        .doesNotContainPattern("canele: (?!rank \\d+: cellsim: simulated)");
  }

  @Test
  void everyLinkLeadsToAFileAndAHeadingAndTheReadmeListsEveryPage() throws IOException {
    List<String> broken = new ArrayList<>();
    for (Page page : Page.all()) {
      for (MatchResult link :
          Pattern.compile("]\\(([^):#]*)(?:#([^)]+))?\\)")
              .matcher(page.prose())
              .results()
              .toList()) {
        Path target =
            link.group(1).isEmpty() ? page.file() : page.file().resolveSibling(link.group(1));
        if (!Files.exists(target)
            || (link.group(2) != null
                && !Page.of(target.toString()).anchors().contains(link.group(2)))) {
          broken.add(page.name() + link.group());
        }
      }
    }

    assertThat(broken).isEmpty();
    for (Page page : Page.all().stream().skip(1).toList()) {
      assertThat(Page.of("README.md").text()).contains("(docs/" + page.name() + ".md)");
    }
  }

  @Test
  void theManualNamesTheWireProtocolThatTheCommandSpeaks() throws Exception {
    String protocol = shell.canele("--version").lines().getLast();

    assertThat(Page.of("docs/wire-protocol.md").text()).contains("**" + protocol + "**");
  }
}
