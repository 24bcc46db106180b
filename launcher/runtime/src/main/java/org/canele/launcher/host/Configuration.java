package org.canele.launcher.host;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Properties;
import java.util.SortedMap;
import java.util.SortedSet;
import java.util.TreeMap;
import java.util.TreeSet;
import org.canele.control.directory.JobDirectory;
import org.canele.control.directory.JobKeys;
import org.canele.core.job.Settings;
import org.canele.core.net.Ports;
import org.canele.launcher.bundles.ExtraBundles;
import org.canele.launcher.bundles.FrameworkKeys;
import org.canele.launcher.catalog.CarriedBundle;
import org.canele.launcher.catalog.Catalog;
import org.canele.launcher.message.SetupFailure;

/** The defaults of {@code canele.properties}, with a job's own values laid over them. */
public final class Configuration implements Settings {
  /** The key that names the drivers to start. */
  public static final String DRIVERS = "canele.drivers";

  /** The key that names the strategy. */
  public static final String STRATEGY = "canele.strategy";

  private static final String DEFAULTS = "org/canele/launcher/host/canele.properties";
  private static final String OURS = "canele.";

  private final Map<String, String> defaults = Defaults.ALL;
  private final Map<String, String> values = new TreeMap<>(Defaults.ALL);
  private final List<String> keys = Defaults.KEYS;
  private final SortedSet<String> frameworkKeys = new TreeSet<>();
  private ExtraBundles extras = ExtraBundles.NONE;

  /** The keys that only one of the job's own bundles can have. */
  private final SortedSet<String> extraKeys = new TreeSet<>();

  private boolean wantsAllDrivers;

  /** Reads the defaults once for the JVM, which may have a thousand ranks. */
  private static final class Defaults {
    static final SortedMap<String, String> ALL = read();

    /** Canele's own keys, without the framework's. */
    static final List<String> KEYS =
        List.copyOf(ALL.subMap(OURS, OURS + Character.MAX_VALUE).keySet());

    private static SortedMap<String, String> read() {
      try (InputStream in = Configuration.class.getModule().getResourceAsStream(DEFAULTS)) {
        Properties defaults = new Properties();
        defaults.load(new InputStreamReader(Objects.requireNonNull(in), UTF_8));
        SortedMap<String, String> sorted = new TreeMap<>();
        defaults.forEach((key, value) -> sorted.put((String) key, (String) value));
        return sorted;
      } catch (IOException failure) {
        throw new UncheckedIOException(failure);
      }
    }
  }

  /** Starts from the defaults. */
  public Configuration() {}

  /** Lays the system properties over the defaults. */
  public static Configuration fromSystemProperties() {
    Configuration configuration = new Configuration();
    Map<String, String> given = new HashMap<>();
    for (String key : System.getProperties().stringPropertyNames()) {
      if (covers(key)) {
        given.put(key, System.getProperty(key));
      }
    }
    given = FrameworkKeys.substitute(given, given.keySet());
    configuration.addBundlesOf(given);
    for (Map.Entry<String, String> entry : given.entrySet()) {
      if (entry.getKey().startsWith(JobKeys.PREFIX)) {
        configuration.values.put(entry.getKey(), entry.getValue());
      } else {
        configuration.set(entry.getKey(), entry.getValue());
      }
    }
    return configuration;
  }

  /**
   * Finds the extra bundles that a job's keys name. Call this before {@link #set}, because those
   * bundles add keys, drivers and strategies of their own.
   */
  public void addBundlesOf(Map<String, String> given) {
    extras = ExtraBundles.of(given);
  }

  /** Returns the job's own bundles. */
  public ExtraBundles extras() {
    return extras;
  }

  /** Tells whether a system property is meant for Canele or its framework, and not the program. */
  public static boolean covers(String key) {
    return key.toLowerCase(Locale.ROOT).startsWith(OURS) || FrameworkKeys.covers(key);
  }

  /**
   * Sets a value. Most values are checked later, by the bundle that reads them.
   *
   * @throws org.canele.CaneleException listing the choices, for an unknown key, driver or strategy
   */
  public void set(String key, String value) {
    if (FrameworkKeys.covers(key)) {
      frameworkKeys.add(key);
    } else if (mayBeOfExtra(key)) {
      extraKeys.add(key);
    } else if (!keys.contains(key)) {
      requireOneOf("key", key, keysLike(key));
    }
    String stripped = value.strip();
    if (key.equals(DRIVERS)) {
      List<String> drivers = new ArrayList<>();
      names(stripped)
          .forEach(name -> drivers.add(part("driver", name, Catalog.carried().drivers())));
      stripped = String.join(",", drivers);
    } else if (key.equals(STRATEGY) && !stripped.isEmpty()) {
      stripped = part("strategy", stripped, Catalog.carried().strategies());
    }
    values.put(key, stripped);
  }

  /**
   * Checks and normalises the name of a driver or strategy. If the job has extra bundles, the check
   * is left to {@link #checkAgainst}, because their names are known only once they have started.
   */
  private String part(String kind, String name, List<String> ours) {
    String lower = name.toLowerCase(Locale.ROOT);
    if (extras.isEmpty()) {
      requireOneOf(kind, lower, ours);
    }
    return ours.contains(lower) ? lower : name;
  }

  private boolean mayBeOfExtra(String key) {
    if (extras.isEmpty() || keys.contains(key) || key.startsWith(JobKeys.PREFIX)) {
      return false;
    }
    return extras.hasKey(key, Map.of())
        || (key.matches("canele\\.[^.]+\\..+") && keysLike(key).equals(keys));
  }

  /**
   * Tells whether a key would be one of Canele's if {@code canele.} were put before it, or in place
   * of its first word.
   */
  public boolean resemblesOurs(String key) {
    return keys.contains(OURS + key) || keys.contains(OURS + key.substring(key.indexOf('.') + 1));
  }

  /** Refuses the keys, drivers and strategy that neither Canele nor the started bundles have. */
  void checkAgainst(InstalledExtras started) {
    for (String key : extraKeys) {
      if (!extras.hasKey(key, started.parts)) {
        List<String> listed = extras.all().stream().flatMap(each -> each.keys().stream()).toList();
        throw SetupFailure.of(
            "unknown key '%s'; neither Canele nor any of the job's bundles has it%s"
                .formatted(
                    key, listed.isEmpty() ? "" : ", and they have " + String.join(", ", listed)));
      }
    }
    Catalog catalog = Catalog.carried();
    drivers()
        .forEach(name -> requireOneOf("driver", name, both(catalog.drivers(), started.drivers)));
    text(STRATEGY)
        .ifPresent(
            name -> requireOneOf("strategy", name, both(catalog.strategies(), started.strategies)));
  }

  static List<String> both(Collection<String> ours, Collection<String> others) {
    SortedSet<String> all = new TreeSet<>(ours);
    all.addAll(others);
    return List.copyOf(all);
  }

  /** Returns a warning for each framework key that is set but has no effect. */
  public List<String> ignoredKeys() {
    List<String> lines = new ArrayList<>();
    for (String key : frameworkKeys) {
      FrameworkKeys.whyIgnored(key, values, extras)
          .ifPresent(why -> lines.add("the key " + key + " has no effect: " + why));
    }
    return lines;
  }

  /** Selects every driver, both Canele's and those of the job's own bundles. */
  public void wantAllDrivers() {
    set(DRIVERS, String.join(",", Catalog.carried().drivers()));
    wantsAllDrivers = true;
  }

  /** Tells whether a driver is to run, once its bundle has started. */
  public boolean wantsDriver(String name) {
    return wantsAllDrivers || text(DRIVERS).isEmpty() || drivers().contains(name);
  }

  /** Refuses a key's value unless it is of its default's kind: a number, or true or false. */
  public void checkKind(String key) {
    String usual = defaults.getOrDefault(key, "");
    if (key.equals(Ports.KEY)) {
      Ports.of(this);
    } else if (key.startsWith(OURS) && usual.matches("true|false")) {
      flag(key);
    } else if (key.startsWith(OURS) && usual.matches("\\d+")) {
      String value = text(key).orElse(usual);
      if (!value.matches("\\+?\\d+")) {
        throw SetupFailure.of(
            key + " is '" + value + "', but must be a whole number, as in " + usual);
      }
    }
  }

  @Override
  public Optional<String> text(String key) {
    return Optional.ofNullable(values.get(key)).filter(value -> !value.isBlank());
  }

  /** Returns the drivers to start. */
  public List<String> drivers() {
    return text(DRIVERS)
        .map(Configuration::names)
        .orElseGet(() -> Catalog.carried().usualDrivers(text(JobKeys.THREADS).isPresent()));
  }

  /** Tells the rank where its job's files are, if no launcher has. */
  public void setDirectory(JobDirectory directory) {
    values.put(JobKeys.DIRECTORY, directory.path().toString());
  }

  /** Tells whether all of a job's ranks are threads of this JVM. */
  boolean isOneJvm(int size) {
    return text(JobKeys.THREADS).equals(Optional.of(Integer.toString(size)));
  }

  /**
   * Tells whether Felix starts with the rank. Otherwise it starts at the first {@code canele ctl}
   * order that needs it.
   */
  public boolean needsFramework() {
    return !frameworkKeys.isEmpty() || !extras.isEmpty() || text(JobKeys.NAME).isPresent();
  }

  /** Returns what a rank starts before its program. */
  List<CarriedBundle> startingBundles() {
    return Catalog.carried().startingWith(drivers(), text(STRATEGY).orElse(""));
  }

  /** Tells whether the user has listed the drivers, or changed one of this driver's keys. */
  boolean asksFor(String driver) {
    String prefix = OURS + driver + ".";
    for (String key : keys) {
      if ((key.equals(DRIVERS) || key.startsWith(prefix))
          && !Objects.equals(defaults.get(key), values.get(key))) {
        return true;
      }
    }
    return false;
  }

  /**
   * Refuses a job with more ranks than one of its drivers supports, before any rank has started.
   */
  public void checkSize(int ranks) {
    for (CarriedBundle driver : Catalog.carried().of(CarriedBundle.Kind.DRIVER)) {
      if (ranks > driver.maxRanks() && drivers().contains(driver.name())) {
        throw SetupFailure.of(
            "driver %s takes at most %d ranks, but the job has %d"
                .formatted(driver.name(), driver.maxRanks(), ranks));
      }
    }
  }

  /** Returns the keys of the same group, such as {@code canele.tcp}, or else all. */
  private List<String> keysLike(String key) {
    String group = key.substring(0, key.indexOf('.', OURS.length()) + 1);
    List<String> siblings = keys.stream().filter(known -> known.startsWith(group)).toList();
    return siblings.isEmpty() ? keys : siblings;
  }

  /** Returns every key with its value. */
  public Map<String, String> values() {
    return Collections.unmodifiableMap(values);
  }

  private static List<String> names(String list) {
    return list.isEmpty()
        ? List.of()
        : Arrays.stream(list.split(",", -1)).map(String::strip).distinct().toList();
  }

  private static void requireOneOf(String kind, String name, List<String> choices) {
    if (!choices.contains(name)) {
      throw SetupFailure.of(
          "unknown " + kind + " '" + name + "'; the choices are " + String.join(", ", choices));
    }
  }
}
