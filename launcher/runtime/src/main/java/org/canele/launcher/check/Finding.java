package org.canele.launcher.check;

/**
 * What the check of one rail between two ranks has shown.
 *
 * @param detail the ranks and the cause, unless the rail is sound
 */
record Finding(String rail, Verdict verdict, String detail) {
  enum Verdict {
    SOUND,
    /** These ranks have no such rail, and none is expected. */
    ABSENT,
    FAILED
  }

  static Finding parse(String line) {
    String[] parts = line.split("\t", 3);
    return new Finding(parts[0], Verdict.valueOf(parts[1]), parts[2]);
  }

  String toLine() {
    return rail + "\t" + verdict + "\t" + detail.replace('\n', ' ');
  }
}
