package org.canele.tests.jobs;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.google.gson.GsonBuilder;
import com.google.gson.JsonArray;
import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import com.google.gson.Strictness;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import jdk.jfr.consumer.RecordedEvent;
import jdk.jfr.consumer.RecordingFile;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class ObserveIT {
  private static final String CHANNEL = "a \"name\"\\ é";

  /** Rank 1 leaves by {@code System.exit}, and rank 0 by returning. */
  private static final String TALK =
      """
      import org.canele.sendrecv.Channel;
      import java.lang.management.ManagementFactory;

      void main() throws Exception {
        Channel channel = Channel.open("a \\"name\\"\\\\ é");
        if (channel.rank() == 0) {
          for (int i = 0; i < 100; i++) {
            channel.send(1, i, new byte[10]);
            channel.receive(1, i, new byte[3]);
          }
          channel.startSend(1, 100, new byte[1 << 20]).await();
          channel.receive(1, 100, new byte[3]);
          var server = ManagementFactory.getPlatformMBeanServer();
          for (var name : server.queryNames(new javax.management.ObjectName("org.canele:*"), null)) {
            IO.println(server.getAttribute(name, "BytesSent") + " " + server.getAttribute(name, "MessagesReceived"));
          }
        } else {
          for (int i = 0; i <= 100; i++) {
            channel.startReceive(0, i, new byte[1 << 20]).await();
            Thread.sleep(i == 100 ? 200 : 0);
            channel.send(0, i, new byte[3]);
          }
          System.exit(0);
        }
      }
      """;

  private static final String DEADLOCK =
      """
      import org.canele.sendrecv.Channel;

      void main(String[] args) throws Exception {
        Channel channel = Channel.open("work");
        switch (channel.rank()) {
          case 1 -> channel.receive(2, 5, new byte[1]);
          case 2 -> {
            Thread.sleep(Long.parseLong(args[0]));
            System.err.println("rank 2 has slept");
            channel.synchronous().send(1, 6, new byte[1]);
          }
          default -> {}
        }
      }
      """;

  @RegisterExtension final Shell shell = new Shell();

  private Result talk(String... options) throws Exception {
    shell.write("Talk.java", TALK);
    ProcessBuilder command = shell.command(Shell.CANELE, "run", "-n", "2", Shell.QUICK);
    command.command().addAll(List.of(options));
    command.command().add("Talk.java");
    return shell.run(command);
  }

  @Test
  void aTraceHasBothRanksOnOneClockAndTheCountsAreExact() throws Exception {
    assertThat(talk("--trace", "my trace.json").status()).isZero();

    Result result = talk("--trace", "my trace.json", "--stats", "-Dcanele.launcher.jmx=true");

    assertThat(result.out()).isEqualToIgnoringNewLines("1049576 101");
    assertThat(result.err())
        .containsPattern(
            "rank 0 sent rank 1 1,049,576 bytes in 101 messages; shm carried 1,0\\d\\d,\\d+ bytes")
        .containsPattern("rank 1 sent rank 0 303 bytes in 101 messages; shm carried \\d");
    List<JsonObject> events =
        new GsonBuilder()
                .setStrictness(Strictness.STRICT)
                .create()
                .fromJson(
                    Files.readString(shell.directory().resolve("my trace.json")), JsonArray.class)
                .asList()
                .stream()
                .map(JsonElement::getAsJsonObject)
                .toList();
    List<JsonObject> pings = select(events, 1, "X", "send");
    List<JsonObject> pongs = select(events, 2, "X", "send");
    assertThat(pings).hasSize(100);
    assertThat(pongs).hasSize(101);
    for (int i = 1; i < 100; i++) {
      assertThat(time(pings.get(i))).isStrictlyBetween(time(pongs.get(i - 1)), time(pongs.get(i)));
    }
    assertThat(pings.getFirst().getAsJsonObject("args").get("channel").getAsString())
        .isEqualTo(CHANNEL);
    assertThat(select(events, 2, "b", "receive")).hasSize(101);
    assertThat(select(events, 2, "e", "receive")).hasSize(101);
    assertThat(select(events, 1, "i", "shm to rank 1 opened")).hasSize(1);
  }

  private static List<JsonObject> select(
      List<JsonObject> events, int pid, String phase, String name) {
    return events.stream()
        .filter(
            event ->
                event.get("pid").getAsInt() == pid
                    && event.get("ph").getAsString().equals(phase)
                    && event.get("name").getAsString().equals(name))
        .toList();
  }

  private static BigDecimal time(JsonObject event) {
    return event.get("ts").getAsBigDecimal();
  }

  @Test
  void aTraceThatCannotBeWrittenStopsTheJobBeforeItStarts() throws Exception {
    Result result = talk("--trace", "missing/trace.json");

    assertThat(result.err()).containsOnlyOnce("the trace cannot be written: missing/trace.json");
    assertThat(result.status()).isEqualTo(2);
  }

  @Test
  void aTraceNeverOverwritesAnotherKindOfFile() throws Exception {
    Result result = talk("--trace", "Talk.java");

    assertThat(result.err()).contains("the trace would overwrite Talk.java");
    assertThat(result.status()).isEqualTo(2);
    assertThat(shell.directory().resolve("Talk.java")).hasContent(TALK);
  }

  @Test
  void aRecordingHasTheLongWaitsAndTheRails() throws Exception {
    Files.createDirectory(shell.directory().resolve("recordings"));

    assertThat(talk("-J-XX:StartFlightRecording:filename=recordings").status()).isZero();

    List<RecordedEvent> events = new ArrayList<>();
    try (var files = Files.newDirectoryStream(shell.directory().resolve("recordings"))) {
      for (var file : files) {
        events.addAll(RecordingFile.readAllEvents(file));
      }
    }
    assertThat(events)
        .anyMatch(
            event ->
                event.getEventType().getName().equals("org.canele.Receive")
                    && event.getInt("peer") == 1
                    && event.getLong("tag") == 100
                    && event.getString("channel").equals(CHANNEL))
        .anyMatch(
            event ->
                event.getEventType().getName().equals("org.canele.Rail")
                    && event.getString("rail").equals("shm"));
  }

  @Test
  void aDeadlockIsToldOfOnceEveryRankWaits() throws Exception {
    shell.write("Deadlock.java", DEADLOCK);

    Running job =
        shell.start(
            shell.command(
                Shell.CANELE,
                "run",
                "-n",
                "3",
                Shell.QUICK,
                "-Dcanele.launcher.stall.seconds=1",
                "Deadlock.java",
                "5000"));
    await()
        .atMost(Duration.ofSeconds(100))
        .until(() -> Files.readString(job.err()).contains("rank 2 waits for"));
    job.process().destroy();

    assertThat(job.finish().err())
        .containsOnlyOnce("every rank")
        .containsSubsequence(
            "rank 2 has slept",
            "canele: every rank has been waiting for 1 s or more:",
            "rank 0 has ended",
            "rank 1 waits for rank 2 to send on \"work\" with tag 5; it has not received a message from rank 2 on \"work\" with tag 6",
            "rank 2 waits for rank 1 to receive on \"work\" with tag 6");
  }
}
