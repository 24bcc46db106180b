package org.canele.coll.handle;

import org.canele.coll.Groups;
import org.canele.coll.life.Registry;
import org.canele.coll.run.Planning;
import org.canele.coll.run.Runs;
import org.canele.coll.spi.CollProvider;
import org.canele.core.engine.Client;
import org.canele.core.engine.Engine;
import org.canele.core.engine.Facade;
import org.canele.core.engine.ProviderSlot;
import org.osgi.annotation.bundle.Capability;
import org.osgi.service.component.annotations.Component;
import org.osgi.service.component.annotations.Reference;
import org.osgi.service.component.annotations.ReferenceCardinality;
import org.osgi.service.component.annotations.ReferencePolicy;

/** Offers {@link Groups} on every engine. It stays registered while providers come and go. */
@Component(immediate = true)
@Capability(
    namespace = "osgi.service",
    attribute = "objectClass:List<String>=\"org.canele.coll.Groups\"")
public final class CollFacade implements Facade<Groups> {
  private final Planning planning = new Planning();

  /** Has later calls planned by {@code arrived}. */
  @Reference(cardinality = ReferenceCardinality.OPTIONAL, policy = ReferencePolicy.DYNAMIC)
  public void setProvider(CollProvider arrived) {
    planning.set(arrived);
  }

  /** Has later calls wait for another provider, unless one has already replaced {@code left}. */
  public void unsetProvider(CollProvider left) {
    planning.clear(left);
  }

  @Override
  public Class<Groups> type() {
    return Groups.class;
  }

  @Override
  public ProviderSlot<?> provider() {
    return planning.slot();
  }

  @Override
  public Attachment<Groups> attach(Engine engine) {
    Runs runs = new Runs();
    Registry registry = new Registry(engine);
    return new Attachment<>() {
      @Override
      public Groups serve(Client client) {
        return new GroupsService(engine, registry.session(client), planning, runs);
      }

      @Override
      public void detach() {
        registry.close();
      }
    };
  }
}
