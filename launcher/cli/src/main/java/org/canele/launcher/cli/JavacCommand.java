package org.canele.launcher.cli;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.concurrent.Callable;
import org.canele.launcher.job.Jvm;
import org.canele.launcher.program.ClassPath;
import picocli.CommandLine.Command;

@Command(
    preprocessor = PassThrough.TakeAll.class,
    description = "Run the JDK's javac, with Canele added to the class path.")
final class JavacCommand extends PassThrough implements Callable<Integer> {
  private static final List<String> CLASS_PATH = List.of("-cp", "-classpath", "--class-path");
  private static final String API = "--api";
  private static final String JOINED_CLASS_PATH = "--class-path=";

  @Override
  public Integer call() throws IOException, InterruptedException {
    String userPath = null;
    Api api = Api.OPENMPI;
    List<String> command = new ArrayList<>();
    for (Iterator<String> rest = arguments.iterator(); rest.hasNext(); ) {
      String argument = rest.next();
      if (CLASS_PATH.contains(argument) && rest.hasNext()) {
        userPath = rest.next();
      } else if (argument.startsWith(JOINED_CLASS_PATH)) {
        userPath = argument.substring(JOINED_CLASS_PATH.length());
      } else if (argument.equals(API)) {
        api = Api.named(rest.hasNext() ? rest.next() : "");
      } else if (argument.startsWith(API + "=")) {
        api = Api.named(argument.substring(API.length() + 1));
      } else {
        command.add(argument);
      }
    }
    ClassPath classPath = ClassPath.of(Installation.runtime(api), userPath);
    command.addAll(0, List.of(Jvm.tool("javac"), "-cp", classPath.toString()));
    return Jvm.runToEnd(new ProcessBuilder(command));
  }
}
