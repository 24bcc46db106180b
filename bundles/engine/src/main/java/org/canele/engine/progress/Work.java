package org.canele.engine.progress;

/** What there is to do in the engine, as the threads that drive it see it. */
public interface Work {
  /** Takes in what has arrived and sends what is due. Returns 0 if there was nothing. */
  int poll();

  /** Arranges for {@link Progress#wake} when there is work. False if there is some already. */
  boolean arm();
}
