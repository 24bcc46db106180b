package org.canele.launcher.cli;

import picocli.CommandLine.Option;

/** The option that each command has, unless it hands its arguments to another program. */
final class HelpOption {
  @Option(
      names = {"-h", "--help"},
      usageHelp = true,
      description = "Show this help.")
  boolean requested;
}
