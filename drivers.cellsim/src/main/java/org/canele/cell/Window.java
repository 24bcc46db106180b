package org.canele.cell;

/** Memory of the host that DMA reaches as main memory, until this is closed. */
public final class Window implements AutoCloseable {
  private final Addresses addresses;
  private final long address;

  Window(Addresses addresses, long address) {
    this.addresses = addresses;
    this.address = address;
  }

  /** Returns the effective address of its first byte. */
  public long address() {
    return address;
  }

  /** Takes the address away. Commands that are already queued still complete. */
  @Override
  public void close() {
    addresses.unmap(address);
  }
}
