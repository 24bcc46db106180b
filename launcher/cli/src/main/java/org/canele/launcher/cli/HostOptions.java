package org.canele.launcher.cli;

import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;
import org.canele.launcher.handover.Hosts;
import org.canele.launcher.handover.Launcher;
import org.canele.launcher.message.SetupFailure;
import org.canele.launcher.syntax.Syntax;
import org.jspecify.annotations.Nullable;

/** Where the ranks of {@code canele run} go, and who starts them there. */
final class HostOptions {
  private static final String LOCAL = "local";
  private @Nullable String list;
  private @Nullable Path file;
  private @Nullable String launcher;

  void declare(Syntax syntax) {
    syntax.text(
        "--hosts",
        "HOSTS",
        "Run on these hosts, through Hydra, mpirun or srun: a,b or a:4,b:4.",
        value -> list = value);
    syntax.text(
        "--hostfile",
        "FILE",
        "The same, with a line for each host: h, h:4 or h slots=4.",
        value -> file = Path.of(value));
    syntax.text(
        "--launcher",
        "NAME",
        "Who starts the ranks: srun, hydra, openmpi or local. Default: srun in a Slurm allocation;"
            + " else, with hosts, whichever is installed.",
        value -> launcher = value);
  }

  Hosts hosts() {
    if (list != null && file != null) {
      throw SetupFailure.of("give either --hosts or --hostfile");
    }
    if (file != null) {
      return Hosts.ofFile(file, TextFile.lines(file, "host file"));
    }
    return list == null ? Hosts.NONE : Hosts.ofList(list);
  }

  /** Returns nothing if the ranks are this command's to start. */
  Optional<Launcher> launcher(Map<String, String> environment) {
    boolean hasHosts = list != null || file != null;
    if (launcher == null) {
      return Launcher.usual(environment, hasHosts);
    }
    if (!launcher.equalsIgnoreCase(LOCAL)) {
      return Optional.of(Launcher.named(launcher));
    }
    if (hasHosts) {
      throw SetupFailure.of("--launcher local runs on this machine, and takes no hosts");
    }
    return Optional.empty();
  }
}
