package org.canele.launcher.cli;

import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.canele.control.directory.JobKeys;
import org.canele.launcher.job.JobSpec;
import org.canele.launcher.message.SetupFailure;
import org.canele.launcher.observe.Observation;
import org.canele.launcher.runtime.Configuration;
import org.canele.launcher.runtime.MpjArguments;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** What {@code run} and {@code java} share: the program and how to start it. */
final class ProgramOptions {
  @Option(
      names = {"-cp", "-classpath", "--class-path"},
      paramLabel = "PATH",
      description = "The program's class path. Default: CLASSPATH, or the current directory.")
  private @Nullable String classPath;

  @Mixin private ApiChoice api = new ApiChoice();
  @Mixin private SettingOptions settings = new SettingOptions();

  @Option(
      names = "--job",
      paramLabel = "NAME",
      description = "Name the job, so that 'canele ctl' can look into it and swap its bundles.")
  private @Nullable String name;

  @Option(
      names = "--keep-going",
      description = "When a rank fails, fail the calls that involve it and let the others go on.")
  private boolean keepGoing;

  @Option(
      names = "--trace",
      paramLabel = "FILE",
      description = "Write one timeline of all ranks' messages, which opens in Perfetto.")
  private @Nullable String trace;

  @Option(
      names = "--stats",
      description = "At the end, print who sent how much to whom, on which rail.")
  private boolean stats;

  @Option(
      names = "-J",
      paramLabel = "OPTION",
      description = "Give an option to each rank's JVM, as in -J-Xmx2g.")
  private List<String> jvmOptions = new ArrayList<>();

  @Parameters(
      index = "0",
      paramLabel = "PROGRAM",
      description = "A source file (Program.java), a jar (app.jar) or a class name (Main).")
  private String program = "";

  @Parameters(
      index = "1..*",
      paramLabel = "ARGUMENT",
      description = "Passed to the program as they are.")
  private List<String> arguments = new ArrayList<>();

  JobSpec toJob(int size) throws IOException {
    if (name != null && name.isBlank()) {
      throw SetupFailure.of("--job needs a name that is not blank");
    }
    for (String option : jvmOptions) {
      // The JVM would take anything else for the name of the main class.
      if (!option.startsWith("-") && !option.startsWith("@")) {
        throw SetupFailure.of("-J takes a JVM option, as in -J-Xmx2g, not '" + option + "'");
      }
    }
    Configuration configuration = new Configuration();
    List<String> options = new ArrayList<>(jvmOptions);
    settings
        .applyTo(configuration, keys())
        .forEach((key, value) -> options.add("-D" + key + "=" + value));
    configuration.checkSize(size);
    ApiChoice.Ready ready =
        api.prepare(program, classPath, jvmOptions.contains("--enable-preview"));
    if (ready.api() == Api.MPJ) {
      options.add("-D" + MpjArguments.WANTED + "=true");
    }
    Observation.prepare(configuration);
    return new JobSpec(size, name, ready.program(), arguments, options, configuration);
  }

  /** Returns the keys that these options stand for. */
  private Map<String, String> keys() {
    Map<String, String> keys = new HashMap<>();
    if (keepGoing) {
      keys.put(JobKeys.KEEP_GOING, "true");
    }
    if (stats) {
      keys.put(Observation.STATS, "true");
    }
    if (trace != null) {
      keys.put(Observation.TRACE, trace);
    }
    return keys;
  }
}
