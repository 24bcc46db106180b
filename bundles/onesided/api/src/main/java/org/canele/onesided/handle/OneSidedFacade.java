package org.canele.onesided.handle;

import org.canele.core.engine.Client;
import org.canele.core.engine.Engine;
import org.canele.core.engine.Facade;
import org.canele.core.engine.ProviderSlot;
import org.canele.onesided.OneSided;
import org.canele.onesided.spi.OneSidedProvider;
import org.canele.onesided.spi.Station;
import org.osgi.annotation.bundle.Capability;
import org.osgi.service.component.annotations.Component;
import org.osgi.service.component.annotations.Reference;
import org.osgi.service.component.annotations.ReferenceCardinality;
import org.osgi.service.component.annotations.ReferencePolicy;

/** Offers {@link OneSided} on every engine. It stays registered while providers come and go. */
@Component(immediate = true)
@Capability(
    namespace = "osgi.service",
    attribute = "objectClass:List<String>=\"org.canele.onesided.OneSided\"")
public final class OneSidedFacade implements Facade<OneSided> {
  private final ProviderSlot<OneSidedProvider> provider = new ProviderSlot<>("onesided");

  /** Has later calls, and the work that is in flight, run {@code arrived}. */
  @Reference(cardinality = ReferenceCardinality.OPTIONAL, policy = ReferencePolicy.DYNAMIC)
  public void setProvider(OneSidedProvider arrived) {
    provider.set(arrived);
  }

  /** Has them wait for another provider, unless one has already replaced {@code left}. */
  public void unsetProvider(OneSidedProvider left) {
    provider.clear(left);
  }

  @Override
  public Class<OneSided> type() {
    return OneSided.class;
  }

  @Override
  public ProviderSlot<?> provider() {
    return provider;
  }

  @Override
  public Attachment<OneSided> attach(Engine engine) {
    Station station = new Station(engine, provider);
    return new Attachment<>() {
      @Override
      public OneSided serve(Client client) {
        return name -> new DomainHandle(station, provider, client, name);
      }

      @Override
      public void detach() {
        station.space.abandon();
      }
    };
  }
}
