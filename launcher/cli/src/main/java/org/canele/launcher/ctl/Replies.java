package org.canele.launcher.ctl;

import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import org.canele.admin.status.Json;
import org.canele.admin.wire.Reply;

/** The ranks' answers to one order, as the user is shown them. */
public record Replies(SortedMap<Integer, Reply> byRank) {
  /** Returns a line for each different thing that was done, with the ranks that did it. */
  public List<String> successes() {
    return grouped(true);
  }

  /** Returns a line for each different failure, with the ranks that had it. */
  public List<String> failures() {
    return grouped(false);
  }

  /** Returns the statuses that came. */
  public List<String> statuses() {
    return byRank.values().stream().filter(Reply::done).map(Reply::text).toList();
  }

  /** Joins statuses in JSON into one document, with a line for each rank. */
  public String json(Addressee job) {
    List<String> ranks = new ArrayList<>();
    byRank.forEach(
        (rank, reply) ->
            ranks.add(
                reply.done()
                    ? reply.text()
                    : "{\"rank\":" + rank + ",\"error\":" + Json.quote(reply.text()) + "}"));
    return "{\"job\":%s,\"size\":%s,\"ranks\":[\n%s\n]}"
        .formatted(Json.quote(job.name()), job.size(), String.join(",\n", ranks));
  }

  private List<String> grouped(boolean done) {
    Map<String, List<Integer>> byText = new LinkedHashMap<>();
    byRank.forEach(
        (rank, reply) -> {
          if (reply.done() == done) {
            // The line begins with the ranks, and so may the message of a rank's exception.
            String text = reply.text().replaceFirst("^rank " + rank + ": ", "");
            byText.computeIfAbsent(text, _ -> new ArrayList<>()).add(rank);
          }
        });
    return byText.entrySet().stream()
        .map(group -> name(group.getValue()) + ": " + group.getKey())
        .toList();
  }

  private static String name(List<Integer> ranks) {
    if (ranks.size() == 1) {
      return "rank " + ranks.getFirst();
    }
    return ranks.getLast() - ranks.getFirst() == ranks.size() - 1
        ? "ranks " + ranks.getFirst() + "-" + ranks.getLast()
        : ranks.stream().map(String::valueOf).collect(joining(", ", "ranks ", ""));
  }
}
