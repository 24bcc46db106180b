package org.canele.admin;

import java.nio.file.Path;
import java.util.Map;
import org.canele.admin.wire.Order;
import org.canele.admin.wire.Order.Action;
import org.canele.admin.wire.Refusal;
import org.osgi.service.component.annotations.Activate;
import org.osgi.service.component.annotations.Component;
import org.osgi.service.component.annotations.Reference;

/** The orders of {@code canele ctl} as commands of a container's shell, such as canele:status. */
@Component(
    service = GogoCommands.class,
    property = {
      "osgi.command.scope=canele",
      "osgi.command.function=status",
      "osgi.command.function=stop",
      "osgi.command.function=start",
      "osgi.command.function=update",
      "osgi.command.function=install",
      "osgi.command.function=strategy"
    })
public final class GogoCommands {
  private final Administration administration;

  /** Made by Declarative Services. */
  @Activate
  public GogoCommands(@Reference Administration administration) {
    this.administration = administration;
  }

  /** Returns the properties above, for a host that registers the commands itself. */
  public static Map<String, Object> properties() {
    return Map.of(
        "osgi.command.scope",
        "canele",
        "osgi.command.function",
        new String[] {"status", "stop", "start", "update", "install", "strategy"});
  }

  /** Describes each engine. */
  public String status() {
    return administration.carryOut(Order.of(Action.STATUS, ""));
  }

  /** With {@code --json}, describes each engine in a line of JSON. */
  public String status(String option) {
    if (!option.equals("--json")) {
      throw new Refusal("status takes --json or nothing, not '" + option + "'");
    }
    return administration.carryOut(Order.of(Action.STATUS_AS_JSON, ""));
  }

  /** Stops a bundle. */
  public String stop(String bundle) {
    return administration.carryOut(Order.of(Action.STOP, bundle));
  }

  /** Starts a bundle. */
  public String start(String bundle) {
    return administration.carryOut(Order.of(Action.START, bundle));
  }

  /** Loads a bundle's present contents afresh. */
  public String update(String bundle) {
    return administration.carryOut(Order.of(Action.UPDATE, bundle));
  }

  /** Replaces a bundle with a file's contents. */
  public String update(String bundle, String jar) {
    return administration.carryOut(Order.of(Action.UPDATE, bundle, Path.of(jar)));
  }

  /** Installs and starts a new bundle. */
  public String install(String jar) {
    return administration.carryOut(Order.of(Action.INSTALL, "", Path.of(jar)));
  }

  /** Has each engine use a strategy. */
  public String strategy(String name) {
    return administration.carryOut(Order.of(Action.STRATEGY, name));
  }
}
