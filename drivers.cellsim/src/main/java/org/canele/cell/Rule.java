package org.canele.cell;

/** What the hardware demands of a command. */
public enum Rule {
  SIZE("a DMA moves 1, 2, 4 or 8 bytes, or a multiple of 16"),
  MAX_SIZE("a DMA moves at most 16,384 bytes"),
  ALIGNMENT("a DMA of under 16 bytes is aligned to its size, and a longer one to 16"),
  SAME_OFFSET("the low four bits of both addresses are equal"),
  LOCAL_STORE("a local address lies in the 256 KiB of the local store"),
  MAPPED("an effective address lies in main memory, in a local store or in a window"),
  TAG("a tag is from 0 to 31"),
  LIST_LENGTH("a list has 1 to 2,048 elements"),
  PROXY_QUEUE("the proxy queue holds 8 commands"),
  PROXY_LIST("only an SPU issues lists"),
  SIGNAL_REGISTER("the signal registers are 1 and 2"),
  LOCK_LINE("an atomic command works on a line of 128 bytes, aligned at both ends");

  private final String statement;

  Rule(String statement) {
    this.statement = statement;
  }

  /** Returns the rule in words. */
  public String statement() {
    return statement;
  }
}
