package jobs.openmpi;

/** The least that a JVM can be started for. It prints hello's result, which is its argument. */
public final class Bare {
  private Bare() {}

  public static void main(String[] args) {
    System.out.print("result ");
    System.out.println(args[0]);
  }
}
