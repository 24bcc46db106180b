package org.canele.coll.provider;

import static org.canele.coll.provider.Algorithm.DISSEMINATION;
import static org.canele.coll.provider.Algorithm.HOSTS;

import org.canele.coll.spi.Span;

/** The algorithms of barrier. */
final class Barriers {
  private Barriers() {}

  static void plan(Script script, Team team, Hosts hosts) {
    if (script.choose(hosts.help() ? HOSTS : DISSEMINATION, DISSEMINATION, HOSTS) == HOSTS) {
      new Reductions(script, 1).allReduceByHosts(hosts, Span.EMPTY, Span.EMPTY);
      return;
    }
    for (int distance = 1; distance < team.size(); distance *= 2) {
      script.send(team.member(team.after(distance)), Span.EMPTY);
      script.receive(team.member(team.after(-distance)), Span.EMPTY).await();
    }
  }
}
