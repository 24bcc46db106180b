package org.canele.coll.provider;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.canele.coll.spi.Membership;
import org.jspecify.annotations.Nullable;

/**
 * A group in two levels: the members of each host, and one leader for each. Only leaders' messages
 * cross between hosts.
 *
 * @param local the members on this one's host
 * @param localLeader the leader's place among them
 * @param leaders null unless this member is one
 * @param rootLeader the root's place among the leaders
 * @param help whether there are several hosts, and one of them has several members
 */
record Hosts(Team local, int localLeader, @Nullable Team leaders, int rootLeader, boolean help) {
  /**
   * Sorts the members. The root leads its host, and the first member each other host.
   *
   * @param keepOrder whether only members that are next to each other may count as one host
   */
  static Hosts of(Membership members, int root, boolean keepOrder) {
    Map<Integer, Integer> places = new HashMap<>();
    List<Integer> leaders = new ArrayList<>();
    int[] placeOf = new int[members.size()];
    for (int member = 0; member < members.size(); member++) {
      int host = members.hostOf().applyAsInt(member);
      if (!places.containsKey(host)) {
        if (keepOrder) {
          places.clear();
        }
        places.put(host, leaders.size());
        leaders.add(member);
      }
      placeOf[member] = places.getOrDefault(host, 0);
    }
    leaders.set(placeOf[root], root);
    int self = members.rank();
    List<Integer> local = new ArrayList<>();
    for (int member = 0; member < members.size(); member++) {
      if (placeOf[member] == placeOf[self]) {
        local.add(member);
      }
    }
    int leader = leaders.get(placeOf[self]);
    return new Hosts(
        Team.of(local, self),
        local.indexOf(leader),
        leader == self ? Team.of(leaders, self) : null,
        placeOf[root],
        leaders.size() > 1 && leaders.size() < members.size());
  }

  Tree localTree() {
    return Tree.of(local, localLeader);
  }
}
