package org.canele.sendrecv.handle;

import java.util.Objects;
import org.canele.core.engine.Engine;
import org.canele.core.engine.TagSpace;
import org.canele.sendrecv.Channel;
import org.canele.sendrecv.ChannelOptions;
import org.canele.sendrecv.SendRecv;
import org.canele.sendrecv.spi.ChannelState;
import org.canele.sendrecv.spi.SendRecvProvider;
import org.osgi.service.component.annotations.Activate;
import org.osgi.service.component.annotations.Component;
import org.osgi.service.component.annotations.Reference;
import org.osgi.service.component.annotations.ReferenceCardinality;
import org.osgi.service.component.annotations.ReferencePolicy;

/** The service that programs see. It stays registered while providers come and go. */
@Component(immediate = true)
public final class SendRecvService implements SendRecv {
  private final Engine engine;
  private final ProviderSlot provider = new ProviderSlot();

  /** Makes the service for one engine. */
  @Activate
  public SendRecvService(@Reference Engine engine) {
    this.engine = engine;
  }

  /** Has later calls run {@code arrived}. */
  @Reference(cardinality = ReferenceCardinality.OPTIONAL, policy = ReferencePolicy.DYNAMIC)
  public void setProvider(SendRecvProvider arrived) {
    provider.set(arrived);
  }

  /** Has later calls wait for another provider, unless one has already replaced {@code left}. */
  public void unsetProvider(SendRecvProvider left) {
    provider.clear(left);
  }

  @Override
  public Channel open(String name, ChannelOptions options) {
    Objects.requireNonNull(name, "the channel's name is null");
    TagSpace space = engine.open(name, options.tagMask(), options.overtaking());
    return new ChannelHandle(
        engine,
        provider,
        new ChannelState(space, engine.rank(), engine.size(), options.tagMask(), 0, false, false));
  }
}
