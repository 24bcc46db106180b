package org.canele.launcher.syntax;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SyntaxTest {
  private final List<String> seen = new ArrayList<>();
  private final Syntax syntax = new Syntax("canele test", "Does nothing.");

  SyntaxTest() {
    syntax.number("-n -np", "N", "A number.", value -> seen.add("n:" + value));
    syntax.text("--drivers", "NAMES", "word ".repeat(30), value -> seen.add("drivers:" + value));
    syntax.text("-D", "KEY=VALUE", "A property.", value -> seen.add("D:" + value));
    syntax.text("-J", "OPTION", "An option.", value -> seen.add("J:" + value));
    syntax.flag("--stats", "A flag.", value -> seen.add("stats:" + value));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          -n 4 -n=5 -n6 -np 7 -np=8 Main       | [n:4, n:5, n:6, n:7, n:8] [Main]
          --drivers=a=b --drivers --stats Main | [drivers:a=b, drivers:--stats] [Main]
          -Da=b=c -D a=b -Da Main              | [D:a=b=c, D:a=b, D:a] [Main]
          -J-Xmx1g -J -ea -J-Dx=y Main         | [J:-Xmx1g, J:-ea, J:-Dx=y] [Main]
          --stats --stats=FALSE Main           | [stats:true, stats:false] [Main]
          Main -n 4 --help -- @file            | [] [Main, -n, 4, --help, --, @file]
          -n 1 -- -n --                        | [n:1] [-n, --]
          """)
  void everyFormOfAnOptionIsRead(String line, String expected) {
    List<String> operands = syntax.parse(List.of(line.split(" "))).orElseThrow();

    assertThat(seen + " " + operands).isEqualTo(expected);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          --driver shm  | Unknown option: '--driver'; did you mean --drivers?
          -x            | Unknown option: '-x'
          -n            | Missing required parameter for option '-n' (N)
          -n 4000000000 | Invalid value for option '-n': '4000000000' is not an int
          --stats=maybe | Invalid value for option '--stats': 'maybe' is not a boolean
          """)
  void aMistakeIsNamed(String line, String message) {
    assertThatThrownBy(() -> syntax.parse(List.of(line.split(" "))))
        .isInstanceOf(UsageException.class)
        .hasMessage(message);
  }

  @Test
  void optionsMayFollowOperandsWhereThatIsAllowed() {
    syntax.allowOptionsAnywhere();

    assertThat(syntax.parse(List.of("stop", "-n", "1", "shm"))).contains(List.of("stop", "shm"));
    assertThat(syntax.parse(List.of("stop", "-h"))).isEmpty();
  }

  @Test
  void theHelpHasEveryOptionWithinEightyColumns() {
    assertThat(syntax.help())
        .startsWith("Usage: canele test\n")
        .contains("-n, -np N", "--stats", "--help");
    assertThat(syntax.help().split("word", -1)).hasSize(31);
    assertThat(syntax.help().lines()).allMatch(line -> line.length() <= 80);
  }
}
