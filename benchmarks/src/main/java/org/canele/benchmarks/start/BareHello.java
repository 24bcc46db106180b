package org.canele.benchmarks.start;

/** The least that a JVM can be started for. */
public final class BareHello {
  static final String GREETING = "hello";

  private BareHello() {}

  /** Greets. */
  public static void main(String[] args) {
    System.out.println(GREETING);
  }
}
