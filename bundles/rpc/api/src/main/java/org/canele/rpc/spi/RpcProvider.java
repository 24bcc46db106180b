package org.canele.rpc.spi;

import org.canele.Data;
import org.canele.Request;
import org.canele.core.engine.TagSpace.Claim;
import org.jspecify.annotations.Nullable;
import org.osgi.annotation.versioning.ProviderType;

/** The logic behind the interface. It keeps nothing between calls, and never waits. */
@ProviderType
public interface RpcProvider {
  /** Starts a call that has no reply. */
  Request send(Address address, Data body);

  /** Starts a call whose reply lands in {@code reply}, or in a new buffer if that is null. */
  Pending call(Switchboard board, Address address, Data body, @Nullable Data reply);

  /** Reads a call's header. A message that is not a call is dropped, and gives null. */
  @Nullable Incoming accept(Claim claim);

  /** Starts to receive a call's body. */
  Request receive(Incoming call, Data memory);

  /** Drops a call's body. */
  void drop(Incoming call);

  /** Starts to send a call's reply. */
  Request reply(Switchboard board, Incoming call, Data reply);

  /** Starts to tell a caller why its call has failed. */
  Request refuse(Switchboard board, Incoming call, String why);

  /** Acts on an event, in a step. */
  void handle(Switchboard board, Event event);
}
