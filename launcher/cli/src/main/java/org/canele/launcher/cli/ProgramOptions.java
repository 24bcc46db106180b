package org.canele.launcher.cli;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import org.canele.control.directory.JobKeys;
import org.canele.launcher.foreign.ForeignRank;
import org.canele.launcher.host.Configuration;
import org.canele.launcher.job.Debuggers;
import org.canele.launcher.job.JobSpec;
import org.canele.launcher.message.OutputFiles;
import org.canele.launcher.message.RankOutput;
import org.canele.launcher.message.SetupFailure;
import org.canele.launcher.natives.CoreBinding;
import org.canele.launcher.observe.Observation;
import org.canele.launcher.runtime.MpjArguments;
import org.canele.launcher.syntax.Syntax;
import org.canele.launcher.syntax.UsageException;
import org.canele.launcher.threads.ThreadHost;
import org.jspecify.annotations.Nullable;

/** What {@code run} and {@code java} share: the programs and how to start them. */
final class ProgramOptions {
  /** The system property with the number of a rank's program, where a job has several. */
  private static final String PROGRAM_NUMBER = JobKeys.PREFIX + "appnum";

  /**
   * The keys whose values are file paths. They are made absolute if the ranks have another working
   * directory.
   */
  private static final List<String> FILE_KEYS =
      List.of(Observation.TRACE, Observation.STATS_PAGE, RankOutput.FILES, JobKeys.SECRET_FILE);

  final OptionWarnings warnings = new OptionWarnings();
  final Programs programs = new Programs(warnings);
  final ThreadsOption threads = new ThreadsOption();
  final ApiChoice api = new ApiChoice();
  final Debuggers debuggers = new Debuggers();

  /** The keys that the options stand for. */
  final Map<String, String> keys = new HashMap<>();

  /** The rank that gets the standard input, or -1. */
  int input;

  int timeoutSeconds;

  private final SettingOptions settings = new SettingOptions();
  private @Nullable String name;

  void declare(Syntax syntax) {
    programs.declare(syntax);
    api.declare(syntax, threads::imply);
    threads.declare(syntax);
    settings.declare(syntax);
    syntax.text(
        "--job",
        "NAME",
        "Name the job for 'canele ctl', and start its framework at once.",
        value -> name = value);
    flag(
        syntax,
        "--keep-going",
        "When a rank fails, fail the calls that involve it and let the others go on.",
        JobKeys.KEEP_GOING);
    syntax.number(
        "--timeout",
        "SECONDS",
        "Stop the job after this time, with status 110.",
        value -> timeoutSeconds = value);
    syntax.text(
        "--debug",
        "RANK[:PORT]",
        "Have that rank wait for a debugger on loopback. Default port: 5005. May be repeated.",
        debuggers::add);
    syntax.text(
        "--bind-to",
        "core|none",
        "Whether each rank's main thread keeps to a core. Default: none.",
        this::bindTo);
    flag(syntax, "--tag-output", "Start each line of output with its rank.", JobKeys.TAG_OUTPUT);
    flag(syntax, "--timestamp-output", "Start each line with its time.", RankOutput.TIMESTAMP);
    syntax.text(
        "--output-filename",
        "DIR",
        "Also write each rank's output to DIR/1/rank.N/stdout and stderr.",
        value -> keys.put(RankOutput.FILES, value));
    syntax.text(
        "--trace",
        "FILE",
        "Write one timeline of all ranks' calls and messages, which opens in Perfetto.",
        value -> keys.put(Observation.TRACE, value));
    flag(
        syntax,
        "--stats",
        "At the end, print who sent how much to whom, and each rank's time in calls.",
        Observation.STATS);
    syntax.text(
        "--stats-page",
        "FILE",
        "Write those statistics as one HTML page.",
        value -> keys.put(Observation.STATS_PAGE, value));
    flag(
        syntax,
        "--check",
        "Find mistakes in the program's calls, and fail if there are any.",
        Observation.CHECK);
  }

  /** Adds an option that stands for a key whose value is true or false. */
  void flag(Syntax syntax, String names, String description, String key) {
    syntax.flag(names, description, value -> keys.put(key, value.toString()));
  }

  /** Takes a value of mpirun's, which may have modifiers after a colon. */
  void bindTo(String value) {
    switch (value.split(":", 2)[0].toLowerCase(Locale.ROOT)) {
      case "core", "hwthread" -> keys.put(CoreBinding.KEY, CoreBinding.CORE);
      case "none" -> keys.put(CoreBinding.KEY, "none");
      case "slot", "socket", "package", "numa", "board", "l1cache", "l2cache", "l3cache" ->
          warnings.ignore("--bind-to " + value, "ranks are bound to a core each, or not at all");
      case "cpu-list", "cpulist" ->
          warnings.refuse("--bind-to " + value, "put taskset -c before the command");
      default ->
          throw new UsageException(
              "Invalid value for option '--bind-to': '" + value + "' is not core or none");
    }
  }

  /** Returns the job on this machine whose programs have those numbers of ranks. */
  JobSpec toLocalJob(List<Integer> sizes) throws IOException {
    int size = 0;
    for (int each : sizes) {
      size += each;
    }
    debuggers.check(size);
    if (input >= size) {
      throw SetupFailure.of("--stdin is " + input + ", but the job has " + size + " ranks");
    }
    Configuration configuration = new Configuration();
    List<Map<String, String>> properties = new ArrayList<>();
    for (int i = 0; i < sizes.size(); i++) {
      // Each program is configured separately, because a program that is a bundle becomes part of
      // its ranks' settings.
      properties.add(configure(i == 0 ? configuration : new Configuration(), i, size));
    }
    List<ApiChoice.Ready> ready = api.prepare(programs.all());
    List<JobSpec.Part> parts = new ArrayList<>();
    for (int i = 0; i < sizes.size(); i++) {
      parts.add(
          part(i, sizes.get(i), threads.divide(sizes.get(i)), ready.get(i), properties.get(i)));
    }
    return job(size, parts, configuration, ready.getFirst().api());
  }

  /**
   * Returns another launcher's job, which this process joins as one of {@code processes} on this
   * machine.
   *
   * @param program the number of the program that it runs
   * @param ranks how many ranks it holds, if they are threads
   */
  JobSpec toJoinedJob(int processes, int program, int ranks) throws IOException {
    programs.all().get(program).checkDirectory();
    Configuration configuration = new Configuration();
    Map<String, String> properties = configure(configuration, program, processes);
    ApiChoice.Ready ready = api.prepare(List.of(programs.all().get(program))).getFirst();
    List<Integer> jvms = threads.isGiven() ? List.of(ranks) : List.of();
    JobSpec.Part part = part(program, ranks, jvms, ready, properties);
    return job(processes, List.of(part), configuration, ready.api());
  }

  private JobSpec job(int size, List<JobSpec.Part> parts, Configuration configuration, Api used)
      throws IOException {
    Observation.prepare(configuration);
    Optional<String> files = configuration.text(RankOutput.FILES);
    if (files.isPresent()) {
      OutputFiles.parse(files.get()).create();
    }
    return new JobSpec(
        size,
        parts,
        name,
        configuration,
        Installation.cache(),
        used.option(),
        input,
        timeoutSeconds,
        debuggers);
  }

  /** Checks and applies the settings, and returns them as one program's system properties. */
  private Map<String, String> configure(Configuration configuration, int program, int size)
      throws IOException {
    if (name != null && name.isBlank()) {
      throw SetupFailure.of("--job needs a name that is not blank");
    }
    if (timeoutSeconds < 0) {
      throw SetupFailure.of("--timeout is " + timeoutSeconds + ", but must not be negative");
    }
    if (keys.containsKey(RankOutput.FILES) && keys.get(RankOutput.FILES).isBlank()) {
      throw SetupFailure.of("--output-filename needs the name of a directory");
    }
    ProgramLine line = programs.all().get(program);
    settings.useProgram(line.locatedName());
    Map<String, String> named = new HashMap<>(programs.settings());
    named.putAll(keys);
    if (debuggers.areWanted()) {
      // Lifts the start timeout. Under another launcher, the other ranks would otherwise give up on
      // one that waits for a debugger.
      named.put(ForeignRank.START_KEY, Integer.toString(Integer.MAX_VALUE));
    }
    Map<String, String> all = settings.applyTo(configuration, named);
    if (keys.containsKey(Configuration.DRIVERS)
        && !keys.get(Configuration.DRIVERS).equals(all.get(Configuration.DRIVERS))) {
      warnings.ignore("--mca btl", "--drivers prevails");
    }
    configuration.checkSize(size);
    RankOutput.isPlain(configuration);
    ThreadHost.choice(configuration, ThreadHost.SHARE_CODE, false);
    boolean virtual = ThreadHost.areVirtual(configuration, false);
    if (isBound(configuration) && threads.isGiven()) {
      if (virtual) {
        throw SetupFailure.of(
            "--bind-to core cannot bind virtual threads; leave out " + ThreadHost.VIRTUAL);
      }
      all.put(ThreadHost.VIRTUAL, "false");
    }
    for (String key : line.directory == null ? List.<String>of() : FILE_KEYS) {
      configuration.text(key).ifPresent(file -> all.put(key, Path.of(file).toAbsolutePath() + ""));
    }
    return all;
  }

  private static boolean isBound(Configuration configuration) {
    String value = configuration.text(CoreBinding.KEY).orElse("none");
    if (!value.equals(CoreBinding.CORE) && !value.equals("none")) {
      throw SetupFailure.of(CoreBinding.KEY + " is '" + value + "', but must be core or none");
    }
    return value.equals(CoreBinding.CORE);
  }

  private JobSpec.Part part(
      int number,
      int size,
      List<Integer> jvms,
      ApiChoice.Ready ready,
      Map<String, String> properties)
      throws IOException {
    ProgramLine line = programs.all().get(number);
    if (line.java != null && line.java.contains("/") && !isOurs(Path.of(line.java))) {
      warnings.note(
          "the ranks run on the JDK at %s, and not on %s; CANELE_JAVA_HOME names another JDK 25"
              .formatted(System.getProperty("java.home"), line.java));
    }
    // The JVM takes the last value of a property. The job's value must win for Canele's settings,
    // and the program's own for all other properties.
    List<String> options = new ArrayList<>(line.jvmOptions);
    properties.forEach(
        (key, value) ->
            options.add(Configuration.covers(key) ? options.size() : 0, "-D" + key + "=" + value));
    if (ready.api() == Api.MPJ) {
      options.add("-D" + MpjArguments.WANTED + "=true");
    }
    if (number > 0) {
      options.add("-D" + PROGRAM_NUMBER + "=" + number);
    }
    return new JobSpec.Part(
        size, jvms, ready.program(), line.arguments, options, line.variables, line.directory);
  }

  private static boolean isOurs(Path java) throws IOException {
    return Files.exists(java)
        && Files.isSameFile(java, Path.of(System.getProperty("java.home"), "bin", "java"));
  }
}
