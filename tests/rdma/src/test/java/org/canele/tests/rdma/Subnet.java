package org.canele.tests.rdma;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.canele.kit.Eventually;
import org.canele.tests.jobs.Result;
import org.canele.tests.jobs.Running;
import org.canele.tests.jobs.Shell;

/**
 * OpenSM with a QoS policy, on a simulated switch with the hosts A and B. Each host's port has two
 * LIDs.
 */
final class Subnet implements AutoCloseable {
  static final String A = "fe80::10:1";
  static final String B = "fe80::10:3";
  static final String SERVICE_ID = "0x1122334455667788";
  static final String QOS_CLASS = "0xabc";

  private static final String PRELOAD = "/usr/lib/x86_64-linux-gnu/umad2sim/libumad2sim.so";

  private final Path directory;
  private final String socket = "canele" + UUID.randomUUID().toString().substring(0, 8);
  private final List<Process> daemons = new ArrayList<>();

  Subnet(Path directory) throws IOException {
    this.directory = directory;
    Path files = Shell.ROOT.resolve("tests/rdma/subnet");
    try {
      start(
          new ProcessBuilder("ibsim", "-s", "-n", files.resolve("topology").toString()),
          "ibsim.log");
      Eventually.holds(
          () ->
              assertThat(Files.readString(Path.of("/proc/net/unix"), StandardCharsets.ISO_8859_1))
                  .contains("@" + socket + ":ctl"));
      Path log = Files.createFile(directory.resolve("osm.log"));
      String policy = files.resolve("qos-policy").toString();
      start(
          on(
              "S1",
              new ProcessBuilder(
                  "/usr/sbin/opensm",
                  "-F",
                  "/dev/null",
                  "-Q",
                  "-Y",
                  policy,
                  "--lmc",
                  "1",
                  "-f",
                  log.toString(),
                  "-d2")),
          "opensm.log");
      Eventually.holds(() -> assertThat(log).content().contains("SUBNET UP"));
    } catch (IOException | RuntimeException failure) {
      close();
      throw failure;
    }
  }

  private void start(ProcessBuilder daemon, String log) throws IOException {
    String here = directory.toString();
    daemon
        .environment()
        .putAll(Map.of("IBSIM_SOCKNAME", socket, "OSM_CACHE_DIR", here, "OSM_TMP_DIR", here));
    daemon.directory(directory.toFile()).redirectErrorStream(true);
    daemons.add(daemon.redirectOutput(directory.resolve(log).toFile()).start());
  }

  /** Runs a command on host A. */
  Result run(List<String> words) throws Exception {
    Path out = Files.createTempFile(directory, "out", "");
    Path err = Files.createTempFile(directory, "err", "");
    ProcessBuilder command = on("A", new ProcessBuilder(words)).directory(directory.toFile());
    command.environment().put("CANELE_NO_BUILD", "1");
    command.environment().remove("JAVA_TOOL_OPTIONS");
    Process process = command.redirectOutput(out.toFile()).redirectError(err.toFile()).start();
    try {
      return new Running(process, out, err).finish();
    } finally {
      process.destroyForcibly();
    }
  }

  private ProcessBuilder on(String node, ProcessBuilder command) {
    command
        .environment()
        .putAll(Map.of("IBSIM_SOCKNAME", socket, "SIM_HOST", node, "LD_PRELOAD", PRELOAD));
    return command;
  }

  /** Ends the subnet manager, and leaves the fabric as it has set it up. */
  void stopManager() {
    daemons.getLast().destroyForcibly().onExit().join();
  }

  @Override
  public void close() {
    daemons.reversed().forEach(daemon -> daemon.destroyForcibly().onExit().join());
  }
}
