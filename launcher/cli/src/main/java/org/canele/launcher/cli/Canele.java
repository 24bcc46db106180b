package org.canele.launcher.cli;

import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.canele.CaneleException;
import org.canele.core.control.WireProtocol;
import org.canele.launcher.message.Messages;
import org.canele.launcher.message.SetupFailure;
import org.canele.launcher.message.StandardStream;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.ParseResult;
import picocli.CommandLine.UnmatchedArgumentException;

/** The {@code canele} command. */
@Command(
    name = "canele",
    mixinStandardHelpOptions = true,
    versionProvider = Canele.Version.class,
    synopsisSubcommandLabel = "COMMAND",
    description = "Runs parallel Java programs: one JVM for each rank, joined by messages.",
    footer = {
      "",
      "Not in the self-contained jar:",
      "  cache      Store classes, so that jobs start sooner.",
      "  install    Copy the Maven artifacts to the local repository.",
      "",
      "In a checkout only:",
      "  test       Build everything, and run the checks and tests.",
      "  package    Build the archive and the self-contained jar.",
      "  baseline   Compare the API with that of a commit.",
      "",
      "Start with:  canele run -n 2 examples/Hello.java",
      "Then see:    canele run --help"
    })
public final class Canele {
  private static final List<Map.Entry<String, Class<?>>> COMMANDS =
      List.of(
          Map.entry("run", RunCommand.class),
          Map.entry("java", JavaCommand.class),
          Map.entry("javac", JavacCommand.class),
          Map.entry("classpath", ClasspathCommand.class),
          Map.entry("ctl", CtlCommand.class),
          Map.entry("info", InfoCommand.class),
          Map.entry("check", CheckCommand.class),
          Map.entry("paths", PathsCommand.class),
          Map.entry("bench", BenchCommand.class));

  private Canele() {}

  /** Runs the command that the first argument names, and exits with its status. */
  public static void main(String[] given) {
    boolean handedOver = RankArguments.areWrapped(given);
    String[] args = handedOver ? RankArguments.unwrap(given) : given;
    // Describing a command to picocli takes time, so the others are left out when one is named.
    List<Map.Entry<String, Class<?>>> named =
        COMMANDS.stream().filter(each -> args.length > 0 && each.getKey().equals(args[0])).toList();
    CommandLine line = new CommandLine(new Canele());
    (named.isEmpty() ? COMMANDS : named)
        .forEach(
            each ->
                line.addSubcommand(
                    each.getKey(), handedOver ? new RunCommand(true) : each.getValue()));
    // What follows the program is the program's, whatever it looks like.
    line.setExpandAtFiles(false)
        .setStopAtPositional(true)
        .setAllowOptionsAsOptionParameters(true)
        .setOverwrittenOptionsAllowed(true)
        .setParameterExceptionHandler(Canele::misused)
        .setExecutionExceptionHandler(Canele::failed);
    Optional.ofNullable(line.getSubcommands().get("ctl"))
        .ifPresent(ctl -> ctl.setStopAtPositional(false));
    int status = line.execute(args);
    for (StandardStream stream : List.of(StandardStream.OUT, StandardStream.ERR)) {
      Optional<String> loss = stream.printerLoss();
      loss.ifPresent(Messages::print);
      status = status == 0 && loss.isPresent() ? 1 : status;
    }
    System.exit(status);
  }

  private static int misused(ParameterException mistake, String[] args) {
    CommandLine command = mistake.getCommandLine();
    PrintWriter err = command.getErr();
    err.println("canele: " + mistake.getMessage());
    UnmatchedArgumentException.printSuggestions(mistake, err);
    if (command.getParent() == null || mistake instanceof UnmatchedArgumentException) {
      command.usage(err);
    } else {
      err.println("See '" + command.getCommandSpec().qualifiedName() + " --help'.");
    }
    return SetupFailure.STATUS;
  }

  private static int failed(Exception failure, CommandLine command, ParseResult parsed)
      throws Exception {
    if (failure instanceof CaneleException) {
      Messages.print(String.valueOf(failure.getMessage()));
    } else if (failure instanceof IOException || failure instanceof InvalidPathException) {
      Messages.print(failure.toString());
    } else {
      throw failure;
    }
    return SetupFailure.STATUS;
  }

  /** Reads the version that the build recorded. */
  static final class Version implements CommandLine.IVersionProvider {
    @Override
    public String[] getVersion() throws IOException {
      String version = Files.readString(Installation.home().resolve("VERSION"));
      return new String[] {
        "Canele " + version.strip(), "Canele wire protocol " + WireProtocol.VERSION
      };
    }
  }
}
