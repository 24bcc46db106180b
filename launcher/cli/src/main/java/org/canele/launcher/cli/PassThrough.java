package org.canele.launcher.cli;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Stack;
import picocli.CommandLine.IParameterPreprocessor;
import picocli.CommandLine.Model.ArgSpec;
import picocli.CommandLine.Model.CommandSpec;

/** A command whose arguments, even {@code --help}, are another program's to read. */
abstract class PassThrough {
  final List<String> arguments = new ArrayList<>();

  /** Takes the arguments before picocli looks at them. */
  static final class TakeAll implements IParameterPreprocessor {
    @Override
    public boolean preprocess(
        Stack<String> args, CommandSpec command, ArgSpec unused, Map<String, Object> info) {
      ((PassThrough) command.userObject()).arguments.addAll(args.reversed());
      args.clear();
      return true;
    }
  }
}
