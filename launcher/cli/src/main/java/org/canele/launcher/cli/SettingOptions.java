package org.canele.launcher.cli;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.canele.launcher.host.Configuration;
import org.canele.launcher.syntax.Syntax;
import org.jspecify.annotations.Nullable;

/** The options that configure a job. The named ones prevail over -D, and -D over files. */
final class SettingOptions {
  private @Nullable String drivers;
  private @Nullable String strategy;
  private final List<Path> files = new ArrayList<>();
  private final Map<String, String> properties = new LinkedHashMap<>();

  void declare(Syntax syntax) {
    syntax.text(
        "--drivers",
        "NAMES",
        "The drivers to start, separated by commas: shm (shared memory), tcp, verbs"
            + " (InfiniBand and RoCE), cellsim (a simulated Cell). One that is named must be able"
            + " to run. Default: those of the first three that can.",
        value -> drivers = value);
    syntax.text(
        "--strategy",
        "NAME",
        "How messages are scheduled: default (one to a packet), aggreg (as many as wait), prio (the"
            + " most urgent first) or split_balance (large ones over all rails). Without the option,"
            + " the best all-round one.",
        value -> strategy = value);
    syntax.text(
        "--config",
        "FILE",
        "Read key=value lines; docs/configuration.md lists the keys.",
        value -> files.add(Path.of(value)));
    syntax.text(
        "-D",
        "KEY=VALUE",
        "Set one of those keys, or a system property of the program.",
        value ->
            properties.put(
                value.split("=", 2)[0], value.contains("=") ? value.split("=", 2)[1] : ""));
  }

  /** Applies the options to {@code configuration}, and returns them as system properties. */
  Map<String, String> applyTo(Configuration configuration) {
    return applyTo(configuration, Map.of());
  }

  /** The same, with the keys of the command's own named options. */
  Map<String, String> applyTo(Configuration configuration, Map<String, String> named) {
    Map<String, String> all = new LinkedHashMap<>();
    Installation.defaults().ifPresent(file -> all.putAll(ConfigFile.read(file, configuration)));
    files.forEach(file -> all.putAll(ConfigFile.read(file, configuration)));
    all.putAll(properties);
    all.putAll(named);
    if (drivers != null) {
      all.put(Configuration.DRIVERS, drivers);
    }
    if (strategy != null) {
      all.put(Configuration.STRATEGY, strategy);
    }
    all.forEach(
        (key, value) -> {
          if (Configuration.covers(key)) {
            configuration.set(key, value);
          }
        });
    return all;
  }
}
