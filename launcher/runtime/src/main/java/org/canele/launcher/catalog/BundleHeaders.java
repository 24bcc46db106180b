package org.canele.launcher.catalog;

import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.jar.Attributes;
import org.osgi.framework.Constants;

/** Reads as much of the syntax of OSGi's manifest headers as the index needs. */
record BundleHeaders(Attributes attributes) {
  /** Returns an empty text for a header that is absent. */
  String text(String header) {
    return Objects.requireNonNullElse(attributes.getValue(header), "");
  }

  /** Splits a header at the commas that are outside quotes. */
  List<String> clauses(String header) {
    List<String> clauses = new ArrayList<>();
    String text = text(header);
    boolean quoted = false;
    int start = 0;
    for (int i = 0; i < text.length(); i++) {
      char next = text.charAt(i);
      quoted ^= next == '"';
      if (next == ',' && !quoted) {
        clauses.add(text.substring(start, i));
        start = i + 1;
      }
    }
    if (start < text.length()) {
      clauses.add(text.substring(start));
    }
    return clauses;
  }

  static List<String> servicesIn(String capability) {
    int open = capability.indexOf('"', capability.indexOf(Constants.OBJECTCLASS)) + 1;
    return open == 0
        ? List.of()
        : List.of(capability.substring(open, capability.indexOf('"', open)).split(","));
  }

  static String withoutParameters(String clause) {
    return clause.split(";", 2)[0];
  }
}
