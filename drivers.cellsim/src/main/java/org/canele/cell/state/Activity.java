package org.canele.cell.state;

/** What a span of a timeline shows. */
public enum Activity {
  GET("get"),
  PUT("put"),
  GET_LIST("get list"),
  PUT_LIST("put list"),
  SIGNAL("signal"),
  RESERVE("get and reserve"),
  PUT_CONDITIONAL("put conditional"),
  COMPUTE("compute"),
  AWAIT_DMA("wait for DMA"),
  QUEUE_FULL("queue full"),
  IDLE("idle");

  final String label;

  Activity(String label) {
    this.label = label;
  }
}
