package org.canele.tests.twins;

import java.util.Locale;

/** A primitive type that Java and C both have. */
enum Element {
  BYTE("signed char", 1),
  SHORT("short", 2),
  INT("int", 4),
  LONG("long long", 8),
  FLOAT("float", 4),
  DOUBLE("double", 8);

  final String inC;
  final int bytes;

  Element(String inC, int bytes) {
    this.inC = inC;
    this.bytes = bytes;
  }

  String inJava() {
    return name().toLowerCase(Locale.ROOT);
  }
}
