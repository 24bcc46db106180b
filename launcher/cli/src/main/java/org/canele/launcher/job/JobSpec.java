package org.canele.launcher.job;

import java.util.List;
import org.canele.core.job.Settings;
import org.canele.launcher.program.Program;
import org.jspecify.annotations.Nullable;

/**
 * What the user asked to run.
 *
 * @param name by which {@code canele ctl} finds the job, or null
 * @param jvmOptions the user's options for each rank's JVM, with the settings among them
 */
public record JobSpec(
    int size,
    @Nullable String name,
    Program program,
    List<String> arguments,
    List<String> jvmOptions,
    Settings settings) {}
