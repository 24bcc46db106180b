package org.canele.coll.spi;

/** The kinds of call. */
public enum Collective {
  BARRIER("barrier"),
  BROADCAST("broadcast"),
  GATHER("gather"),
  GATHER_UNEVEN("gatherUneven"),
  SCATTER("scatter"),
  SCATTER_UNEVEN("scatterUneven"),
  ALL_GATHER("allGather"),
  ALL_GATHER_UNEVEN("allGatherUneven"),
  ALL_TO_ALL("allToAll"),
  ALL_TO_ALL_UNEVEN("allToAllUneven"),
  REDUCE("reduce"),
  ALL_REDUCE("allReduce"),
  REDUCE_SCATTER("reduceScatter"),
  REDUCE_SCATTER_UNEVEN("reduceScatterUneven"),
  SCAN("scan"),
  EXCLUSIVE_SCAN("exclusiveScan");

  /** A group's channel is named by this, a slash, the group's name, a # and a number in hex. */
  public static final String CHANNEL = "canele.coll";

  private final String method;

  Collective(String method) {
    this.method = method;
  }

  /** Returns the name of the method that programs call. */
  @Override
  public String toString() {
    return method;
  }
}
