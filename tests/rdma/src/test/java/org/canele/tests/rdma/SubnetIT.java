package org.canele.tests.rdma;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.canele.tests.jobs.Result;
import org.canele.tests.jobs.Shell;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** {@code canele paths} and the driver, against OpenSM. */
@Tag("rdma")
class SubnetIT {
  /** The names that saquery has for the fields that we print. */
  private static final Map<String, String> FIELDS =
      Map.ofEntries(
          Map.entry("service ID", "service_id"),
          Map.entry("destination GID", "dgid"),
          Map.entry("source GID", "sgid"),
          Map.entry("destination LID", "dlid"),
          Map.entry("source LID", "slid"),
          Map.entry("traffic class", "tclass"),
          Map.entry("partition key", "pkey"),
          Map.entry("QoS class", "qos_class"),
          Map.entry("service level", "sl"),
          Map.entry("MTU", "mtu"),
          Map.entry("rate", "rate"),
          Map.entry("packet lifetime", "pkt_life"),
          Map.entry("preference", "preference"));

  private Subnet subnet;

  @BeforeEach
  void startSubnet(@TempDir Path directory) throws IOException {
    subnet = new Subnet(directory);
  }

  @AfterEach
  void stopSubnet() {
    subnet.close();
  }

  private Result onA(String program, String arguments) throws Exception {
    return subnet.run(
        Stream.concat(Stream.of(program), Arrays.stream(arguments.split(" "))).toList());
  }

  private Result paths(String options) throws Exception {
    return onA(Shell.CANELE, "paths " + options);
  }

  /** Returns a field of the first record, with numbers in decimal. */
  private static String field(List<String> output, String name) {
    Matcher line =
        Pattern.compile("(?m)^\\s+" + name + "[ .]+(\\S+)").matcher(String.join("\n", output));
    assertThat(line.find()).as("%s in %s", name, output).isTrue();
    return line.group(1).startsWith("0x") ? Long.decode(line.group(1)).toString() : line.group(1);
  }

  @Test
  void bothKindsOfQueryGiveThePolicysLevelAndAgreeWithSaquery() throws Exception {
    Map<String, String> levels =
        Map.of(
            "--service-id " + Subnet.SERVICE_ID,
            "3",
            "--qos-class " + Subnet.QOS_CLASS,
            "5",
            // Each half of the split service ID must count.
            "--service-id 0x1222334455667788",
            "0",
            "--service-id 0x1122334455667789",
            "0");
    for (var rule : levels.entrySet()) {
      String option = rule.getKey().replaceFirst("(\\w)-", "$1_");
      List<String> theirs =
          onA("/usr/sbin/saquery", "PR --sgid " + Subnet.A + " --dgid " + Subnet.B + " " + option)
              .lines();
      for (String kind : List.of("", " --multipath")) {
        List<String> ours = paths("--to " + Subnet.B + " " + rule.getKey() + kind).lines();
        assertThat(ours.getFirst())
            .startsWith(kind.isEmpty() ? "PathRecord" : "MultiPathRecord")
            .endsWith(rule.getKey().split(" ", -1)[1]);
        assertThat(field(ours, "service level")).as("%s", ours).isEqualTo(rule.getValue());
        FIELDS.forEach(
            (our, their) -> assertThat(field(ours, our)).as(our).isEqualTo(field(theirs, their)));
      }
    }
  }

  @Test
  void independentPathsBecomeRailsAtThePolicysLevelAfterOneQuery() throws Exception {
    List<String> lines = OnSubnet.run(subnet, "canele.verbs.qos.class", Subnet.QOS_CLASS);
    assertThat(lines.getFirst()).isEqualTo("[verbs0, verbs0.1] after 1 query");
    assertThat(lines.stream().skip(1).map(OnSubnet::parse))
        .extracting(
            path ->
                path.source().lid()
                    + " to "
                    + path.destination().lid()
                    + " at "
                    + path.serviceLevel())
        .containsExactlyInAnyOrder("2 to 4 at 5", "4 to 2 at 5", "3 to 5 at 5", "5 to 3 at 5");
  }

  @Test
  void eachWayToHaveNoPathIsToldApart() throws Exception {
    assertFails(
        paths("--to " + Subnet.B + " --qos-class 0xabc --sl 4 --count 2"), "has no path that fits");
    assertFails(
        paths("--to fe80::99 --independent"), "does not know one of the GIDs (status 0x0500)");
    assertFails(paths("--port absent0"), "there is no InfiniBand port absent0");
    subnet.stopManager();
    assertFails(
        paths("--timeout 50 --retries 1"),
        "has not answered; it was asked 2 times, for 50 ms each");
  }

  private static void assertFails(Result result, String cause) {
    assertThat(result.status()).isNotZero();
    assertThat(result.err()).contains(cause);
    assertThat(result.out()).doesNotContain("path 1");
  }
}
