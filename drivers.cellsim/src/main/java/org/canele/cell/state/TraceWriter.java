package org.canele.cell.state;

import java.io.IOException;
import java.io.Writer;
import java.math.BigDecimal;
import java.util.BitSet;
import java.util.List;
import org.canele.cell.bus.Bus;

/** Writes a timeline in the Trace Event JSON that Perfetto reads. Each SPE is a process there. */
public final class TraceWriter {
  private static final List<String> ORDERS = List.of("none", "fence", "barrier");
  private static final int TRACKS_PER_SPE = 100;

  private final Writer out;
  private final List<String> tagUses;
  private String separator = "\n";

  private TraceWriter(Writer out, List<String> tagUses) {
    this.out = out;
    this.tagUses = tagUses;
  }

  /**
   * Writes the spans of every SPE.
   *
   * @param tagUses what the first tags of the SPU's queue are for, in plain words
   */
  public static void write(State state, List<String> tagUses, Writer out) throws IOException {
    TraceWriter writer = new TraceWriter(out, tagUses);
    out.write("{\"displayTimeUnit\":\"ns\",\"traceEvents\":[");
    for (int spe = 0; spe < state.spes().size(); spe++) {
      writer.write(spe, state.spes().get(spe).trace());
    }
    out.write("\n]}\n");
  }

  private void write(int spe, Trace trace) throws IOException {
    BitSet named = new BitSet();
    for (long index = 0; index < trace.kept(); index++) {
      Trace.Span span = trace.get(index);
      if (index == 0) {
        name("process_name", spe, Trace.SPU_TRACK, "SPE " + spe);
      }
      if (!named.get(span.track())) {
        named.set(span.track());
        name("thread_name", spe, span.track(), trackName(span.track()));
      }
      begin("X", span.activity().label, spe, span.track());
      out.write(",\"ts\":" + microseconds(span.startPs()));
      // Readers round both ends to nanoseconds, which must not make neighbours overlap.
      out.write(",\"dur\":" + microseconds(span.endPs() - span.startPs() / 1000 * 1000));
      out.write(isDma(span) ? ",\"args\":{" + arguments(span) + "}}" : "}");
    }
  }

  private static boolean isDma(Trace.Span span) {
    return span.activity().compareTo(Activity.COMPUTE) < 0;
  }

  private String arguments(Trace.Span span) {
    boolean hasUse =
        span.track() != Trace.SPU_TRACK
            && span.track() < Trace.PROXY_TRACK
            && span.tag() < tagUses.size();
    return "\"bytes\":"
        + span.bytes()
        + ",\"tag\":"
        + span.tag()
        + ",\"order\":\""
        + ORDERS.get(span.order())
        + "\",\"other end\":\""
        + (span.unit() == Bus.MEMORY ? "main memory" : "SPE " + span.unit())
        + (hasUse ? "\",\"use\":\"" + tagUses.get(span.tag()) : "")
        + "\"";
  }

  private void name(String kind, int spe, int track, String name) throws IOException {
    begin("M", kind, spe, track);
    out.write(",\"args\":{\"name\":\"" + name + "\"}}");
  }

  /** Ids are unique among all processes, and none is 0, which viewers take for the idle task. */
  private void begin(String phase, String name, int spe, int track) throws IOException {
    int process = (spe + 1) * TRACKS_PER_SPE;
    out.write(separator + "{\"ph\":\"" + phase + "\",\"name\":\"" + name + "\"");
    out.write(",\"pid\":" + process + ",\"tid\":" + (process + track));
    separator = ",\n";
  }

  private static String trackName(int track) {
    if (track == Trace.SPU_TRACK) {
      return "SPU";
    }
    return track < Trace.PROXY_TRACK
        ? "queue " + (track - Trace.QUEUE_TRACK)
        : "proxy queue " + (track - Trace.PROXY_TRACK);
  }

  private static String microseconds(long ps) {
    return BigDecimal.valueOf(ps / 1000, 3).toPlainString();
  }
}
