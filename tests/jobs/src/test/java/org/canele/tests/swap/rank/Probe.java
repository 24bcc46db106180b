package org.canele.tests.swap.rank;

import java.lang.ref.WeakReference;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.Consumer;
import java.util.function.Supplier;

/** Hears of each call in a probed build, by its site: {@code label/Class.method}. */
public final class Probe implements Consumer<String> {
  /** The system property that holds it: the one place that every bundle can reach. */
  public static final String KEY = "swap.probe";

  private final Map<String, LongAdder> calls = new ConcurrentHashMap<>();
  private final Map<String, Supplier<Throwable>> faults = new ConcurrentHashMap<>();
  private final List<WeakReference<ClassLoader>> loaders = new CopyOnWriteArrayList<>();
  private ClassLoader kept;

  static Probe install() {
    Probe probe = new Probe();
    System.getProperties().put(KEY, probe);
    return probe;
  }

  @Override
  public void accept(String site) {
    calls.computeIfAbsent(site, _ -> new LongAdder()).increment();
    if (site.endsWith("<init>")) {
      StackWalker stack = StackWalker.getInstance(StackWalker.Option.RETAIN_CLASS_REFERENCE);
      Class<?> caller =
          stack
              .walk(
                  frames ->
                      frames.filter(frame -> frame.getMethodName().equals("<init>")).findFirst())
              .orElseThrow()
              .getDeclaringClass();
      note(caller.getClassLoader());
    }
    switch (faults.getOrDefault(site, () -> null).get()) {
      case RuntimeException exception -> throw exception;
      case Error error -> throw error;
      case null, default -> {}
    }
  }

  /** Counts the calls at the sites that begin with {@code prefix}, constructors apart. */
  long calls(String prefix) {
    return calls.entrySet().stream()
        .filter(site -> site.getKey().startsWith(prefix) && !site.getKey().endsWith("<init>"))
        .mapToLong(site -> site.getValue().sum())
        .sum();
  }

  void throwAt(String site, Supplier<Throwable> fault) {
    faults.put(site, fault);
  }

  void mend() {
    faults.clear();
  }

  /** Keeps the loader of the latest build, as a call that blocks in it would. */
  void keepLoader() {
    kept = loaders.getLast().get();
  }

  /** Loads a class with that loader and lets go of it. Returns the class's name, or the failure. */
  String loadWithKept(String name) {
    try {
      // For a caller that is no bundle, Felix falls back on the class path.
      return kept.loadClass(name).getClassLoader() == kept ? name : "the class path's copy";
    } catch (ClassNotFoundException failure) {
      return failure.toString();
    } finally {
      kept = null;
    }
  }

  String loaders() {
    System.gc();
    long alive = loaders.stream().filter(loader -> !loader.refersTo(null)).count();
    return alive + " of " + loaders.size() + " alive";
  }

  private synchronized void note(ClassLoader loader) {
    if (loaders.stream().noneMatch(known -> known.refersTo(loader))) {
      loaders.add(new WeakReference<>(loader));
    }
  }
}
