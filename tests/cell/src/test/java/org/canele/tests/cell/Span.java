package org.canele.tests.cell;

import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** A slice of a timeline file, as a viewer would read it. */
record Span(String spe, String name, double startUs, double endUs, JsonObject arguments) {
  /** Returns the slices by their start. */
  static List<Span> read(Path file) throws IOException {
    List<JsonObject> events =
        JsonParser.parseString(Files.readString(file))
            .getAsJsonObject()
            .getAsJsonArray("traceEvents")
            .asList()
            .stream()
            .map(JsonElement::getAsJsonObject)
            .toList();
    Map<JsonElement, String> spes = new HashMap<>();
    for (JsonObject event : events) {
      if (text(event, "name").equals("process_name")) {
        spes.put(event.get("pid"), text(event.getAsJsonObject("args"), "name"));
      }
    }
    return events.stream()
        .filter(event -> text(event, "ph").equals("X"))
        .map(event -> of(event, spes.get(event.get("pid"))))
        .sorted(Comparator.comparingDouble(Span::startUs))
        .toList();
  }

  private static Span of(JsonObject event, String spe) {
    double startUs = event.get("ts").getAsDouble();
    double endUs = startUs + event.get("dur").getAsDouble();
    JsonObject arguments = event.has("args") ? event.getAsJsonObject("args") : new JsonObject();
    return new Span(spe, text(event, "name"), startUs, endUs, arguments);
  }

  private static String text(JsonObject owner, String key) {
    return owner.has(key) ? owner.get(key).getAsString() : "";
  }

  /** Returns an argument, or "" if there is none. */
  String get(String key) {
    return text(arguments, key);
  }

  /** Describes a DMA. */
  String summary() {
    return String.join(", ", spe, name, get("bytes"), get("order"), get("other end"));
  }
}
