package org.canele.launcher.observe;

import static java.util.stream.Collectors.joining;

import java.io.IOException;
import java.math.BigDecimal;
import java.util.HashSet;
import java.util.Set;
import java.util.function.Consumer;
import org.canele.CaneleException;
import org.canele.Status;
import org.canele.core.engine.UnreadFailures;
import org.canele.core.observe.Observer;
import org.jspecify.annotations.Nullable;

/** One rank's part of a timeline, in the Trace Event format that Perfetto opens. */
final class Trace implements Observer {
  /** Some 150 MB of file. */
  private static final int MOST_MESSAGES = 1_000_000;

  private static final int TURN_CHARS = 1 << 20;

  private final TraceFile file;
  private final int rank;
  private final long offsetNs;
  private final Consumer<String> user;
  private final UnreadFailures losses;
  private final StringBuilder events = new StringBuilder();
  private final Set<Long> namedThreads = new HashSet<>();
  private long messages;
  private boolean failed;

  private record Call(String verb, String channel, boolean blocking, Thread thread, long startNs) {
    Call(String verb, String channel, boolean blocking) {
      this(verb, channel, blocking, Thread.currentThread(), System.nanoTime());
    }
  }

  Trace(TraceFile file, int rank, long offsetNs, Consumer<String> user, UnreadFailures losses) {
    this.file = file;
    this.rank = rank;
    this.offsetNs = offsetNs;
    this.user = user;
    this.losses = losses;
    begin("M", "process_name").append(",\"args\":{\"name\":\"rank " + rank + "\"}}");
  }

  @Override
  public Span sending(String channel, int peer, long tag, long bytes, boolean blocking) {
    Call call = new Call("send", channel, blocking);
    return status ->
        add(call, status == null ? null : new Status(peer, tag, bytes), System.nanoTime());
  }

  @Override
  public Span receiving(String channel, boolean blocking) {
    Call call = new Call("receive", channel, blocking);
    return status -> add(call, status, System.nanoTime());
  }

  /** The source in {@code message} is the other rank, for a send too. */
  private synchronized void add(Call call, @Nullable Status message, long endNs) {
    if (++messages > MOST_MESSAGES) {
      if (messages == MOST_MESSAGES + 1) {
        user.accept(
            "rank "
                + rank
                + ": the trace holds only its first "
                + MOST_MESSAGES
                + " sends and receives");
      }
      return;
    }
    long thread = call.thread().threadId();
    if (namedThreads.add(thread)) {
      begin("M", "thread_name")
          .append(
              ",\"tid\":"
                  + thread
                  + ",\"args\":{\"name\":"
                  + quote(call.thread().getName())
                  + "}}");
    }
    String arguments =
        ",\"args\":{\"channel\":"
            + quote(call.channel())
            + (message == null
                ? ",\"failed\":true"
                : ",\"peer\":"
                    + message.source()
                    + ",\"tag\":\""
                    + message.tag()
                    + "\",\"bytes\":"
                    + message.size())
            + "}}";
    if (call.blocking()) {
      begin("X", call.verb())
          .append(
              ",\"tid\":"
                  + thread
                  + time(call.startNs())
                  + ",\"dur\":"
                  + micros(endNs - call.startNs())
                  + arguments);
    } else {
      // Requests overlap, which spans of one thread may not.
      String request =
          ",\"tid\":" + thread + ",\"cat\":\"request\",\"id2\":{\"local\":\"" + messages + "\"}";
      begin("b", call.verb()).append(request + time(call.startNs()) + arguments);
      begin("e", call.verb()).append(request + time(endNs) + "}");
    }
    if (events.length() >= TURN_CHARS) {
      flush();
    }
  }

  @Override
  public void railOpened(int peer, String name) {
    mark(name + " to rank " + peer + " opened");
  }

  @Override
  public void railClosed(int peer, String name, long packetsSent, long bytesSent, String cause) {
    mark(name + " to rank " + peer + " closed: " + cause);
  }

  private synchronized void mark(String text) {
    begin("i", text).append(",\"s\":\"p\"" + time(System.nanoTime()) + "}");
  }

  synchronized void flush() {
    try {
      if (!failed && !events.isEmpty()) {
        file.append(events);
      }
    } catch (IOException failure) {
      failed = true;
      String message =
          "rank %d: the trace ends early, since %s cannot be written: %s"
              .formatted(rank, file.name(), failure.getMessage());
      losses.report(new CaneleException(CaneleException.Reason.LIMIT, message, failure));
    }
    events.setLength(0);
  }

  /** To Perfetto, process 0 is the idle task. */
  private StringBuilder begin(String phase, String name) {
    return events.append(
        ",\n{\"ph\":\"" + phase + "\",\"name\":" + quote(name) + ",\"pid\":" + (rank + 1));
  }

  private String time(long nanos) {
    return ",\"ts\":" + micros(nanos + offsetNs);
  }

  private static String micros(long nanos) {
    return BigDecimal.valueOf(nanos, 3).toPlainString();
  }

  /** Returns a JSON string. The admin bundle can too, but is not on a rank's class path. */
  static String quote(String text) {
    return text.chars()
        .mapToObj(
            unit ->
                unit < ' ' || unit > '~' || unit == '"' || unit == '\\'
                    ? "\\u%04x".formatted(unit)
                    : Character.toString(unit))
        .collect(joining("", "\"", "\""));
  }
}
