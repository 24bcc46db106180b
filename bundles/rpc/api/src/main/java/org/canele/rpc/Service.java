package org.canele.rpc;

import org.osgi.annotation.versioning.ProviderType;

/** A handler at work on one tag. Any thread may close it, more than once. */
@ProviderType
public interface Service extends AutoCloseable {
  /**
   * Takes no more calls, and waits for those in hand unless a handler of this service is calling.
   * Other calls wait for the tag to be served again.
   */
  @Override
  void close();
}
