package org.canele.engine.gate;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.canele.core.strategy.Strategy;
import org.canele.engine.progress.Threads;
import org.jspecify.annotations.Nullable;

/**
 * The strategies that are bound, and the one in use: the one named while it is there, else the
 * highest ranked.
 */
public final class Strategies {
  /** A strategy, with what it was asked before the lock was taken. */
  public record Bound(Strategy strategy, String name, boolean packsAllInOrder, int ranking) {
    public Bound(Strategy strategy, int ranking) {
      this(strategy, strategy.name(), strategy.packsAllInOrder(), ranking);
    }
  }

  private final List<Bound> bound = new ArrayList<>();

  private final Threads threads;
  private @Nullable Bound current;

  /** Whether writing sends in a packet as they come does what the strategy would. */
  boolean packsAllInOrder;

  private Optional<String> wanted;

  public Strategies(Optional<String> wanted, Threads threads) {
    this.wanted = wanted;
    this.threads = threads;
  }

  public void add(Bound strategy) {
    bound.add(strategy);
    choose();
  }

  public void remove(Strategy strategy) {
    bound.removeIf(each -> each.strategy().equals(strategy));
    choose();
  }

  public void want(Optional<String> name) {
    wanted = name;
    choose();
  }

  public List<String> names() {
    return bound.stream().map(Bound::name).distinct().sorted().toList();
  }

  public Optional<String> currentName() {
    return Optional.ofNullable(current).map(Bound::name);
  }

  @Nullable Strategy current() {
    return current == null ? null : current.strategy();
  }

  /** Takes the strategy in use out of service. */
  void fault(String reason) {
    if (current != null) {
      threads.warn("the strategy " + current.name() + " is out of service: " + reason);
      remove(current.strategy());
    }
  }

  private long preference(Bound strategy) {
    return wanted.equals(Optional.of(strategy.name()))
        ? (1L << Integer.SIZE) + strategy.ranking()
        : strategy.ranking();
  }

  private void choose() {
    Bound choice = null;
    for (Bound each : bound) {
      // Of equals the newest wins.
      if (choice == null || preference(each) >= preference(choice)) {
        choice = each;
      }
    }
    current = choice;
    packsAllInOrder = choice != null && choice.packsAllInOrder();
  }
}
