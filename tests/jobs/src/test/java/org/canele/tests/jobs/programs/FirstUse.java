package org.canele.tests.jobs.programs;

import org.canele.core.engine.ServiceLocator;
import org.canele.launcher.host.HostedRank;
import org.canele.sendrecv.Channel;

/** Prints the attached interfaces before and after opening a channel, which it does interrupted. */
public final class FirstUse {
  void main() {
    HostedRank rank = ServiceLocator.onClassPath().service(HostedRank.class);
    print(rank);
    Thread.currentThread().interrupt();
    Channel.open("test").close();
    print(rank);
    IO.println("felix " + rank.felix().isPresent());
  }

  private static void print(HostedRank rank) {
    IO.println(
        rank.rank().interfaces().facades().stream()
            .map(
                facade -> facade.type().getSimpleName() + (facade.provider().isFilled() ? "+" : ""))
            .toList());
  }
}
