package org.canele.benchmarks.report;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import org.canele.benchmarks.contest.Contestant;
import org.canele.benchmarks.contest.Result;
import org.canele.benchmarks.contest.Role;

/** Lays the results of contests out as tables. A row with nothing to show is left out. */
final class Table {
  /** A column for each contestant of some roles. */
  private record Columns(Predicate<Role> roles, String headFormat, Cell cell) {
    String head(Contestant contestant) {
      return String.format(Locale.ROOT, headFormat, contestant.name(), contestant.variant());
    }
  }

  private interface Cell {
    Optional<String> of(Result result, Contestant contestant);
  }

  private Table() {}

  /** Returns the other libraries' figures, Canele's, and Canele's ratios. */
  static Grid figures(String title, List<Result> results) {
    return grid(
        title,
        results,
        new Columns(role -> role != Role.BENEATH_MPI, "%s", Table::figure),
        new Columns(Role.CANELE::equals, "ratio %2$s", Table::ratio));
  }

  /** Returns the figures of the interfaces beneath MPI, and how much more time MPI takes. */
  static Grid beneathMpi(String title, List<Result> results) {
    return grid(
        title,
        results,
        new Columns(Role.BENEATH_MPI::equals, "%s", Table::figure),
        new Columns(Role.BENEATH_MPI::equals, "ratio %2$s", Table::ratio),
        new Columns(Role.BENEATH_MPI::equals, "MPI's cost, %2$s", Table::mpiCost));
  }

  /** Returns what the JVMs allocate. */
  static Grid allocations(String title, List<Result> results) {
    return grid(title, results, new Columns(role -> role != Role.PEER, "%s", Table::allocated));
  }

  private static Grid grid(String title, List<Result> results, Columns... groups) {
    Set<String> heads = new LinkedHashSet<>(List.of("workload"));
    List<Map<String, String>> rows = new ArrayList<>();
    results.forEach(_ -> rows.add(new HashMap<>()));
    List<Contestant> all =
        results.stream()
            .flatMap(result -> result.contestants().stream())
            .sorted(Comparator.comparing(Contestant::role))
            .toList();
    for (Columns group : groups) {
      for (Contestant contestant : all) {
        for (int i = 0; i < rows.size() && group.roles().test(contestant.role()); i++) {
          Optional<String> text =
              results.get(i).contestants().contains(contestant)
                  ? group.cell().of(results.get(i), contestant)
                  : Optional.empty();
          if (text.isPresent()) {
            heads.add(group.head(contestant));
            rows.get(i).put(group.head(contestant), text.get());
          }
        }
      }
    }
    var grid = new Grid(heads.toArray(String[]::new)).titled(title);
    for (int i = 0; i < rows.size(); i++) {
      Map<String, String> cells = rows.get(i);
      if (!cells.isEmpty()) {
        cells.put("workload", results.get(i).title());
        grid.add(heads.stream().map(head -> cells.getOrDefault(head, "-")).toArray());
      }
    }
    return grid;
  }

  private static Optional<String> figure(Result result, Contestant contestant) {
    double ns = result.bestNs(contestant);
    return Optional.of(Double.isNaN(ns) ? "failed" : result.row().format(ns));
  }

  private static Optional<String> ratio(Result result, Contestant contestant) {
    return result.timesFaster(contestant);
  }

  private static Optional<String> mpiCost(Result result, Contestant beneath) {
    return result.contestants().stream()
        .filter(mpi -> mpi.role() == Role.CANELE && mpi.variant().equals(beneath.variant()))
        .findFirst()
        .flatMap(mpi -> result.extraTime(mpi, beneath));
  }

  private static Optional<String> allocated(Result result, Contestant contestant) {
    return Optional.ofNullable(result.allocatedBytes().get(contestant))
        .map(bytes -> String.format(Locale.ROOT, bytes < 10 ? "%.1f B" : "%,.0f B", bytes));
  }
}
