package org.canele.drivers.verbs.fabric;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;

/**
 * A port of this machine, as the kernel lists it. Listing loads no library, so it costs a machine
 * without RDMA one system call.
 *
 * @param state in lower case, such as "active", "init" or "down"
 * @param linkLayer "InfiniBand", or "Ethernet" for RoCE
 */
public record LocalPort(
    String device, int number, String state, String linkLayer, double gigabits) {
  /** Where Linux lists RDMA devices. */
  public static final String DEVICES = "/sys/class/infiniband";

  /** Returns the ports of all devices in {@code directory}, in order of name and number. */
  public static List<LocalPort> list(String directory) {
    List<LocalPort> ports = new ArrayList<>();
    for (String device : names(new File(directory))) {
      for (String number : names(new File(directory, device + "/ports"))) {
        Path port = Path.of(directory, device, "ports", number);
        String rate = read(port, "rate").split(" ", -1)[0];
        ports.add(
            new LocalPort(
                device,
                Integer.parseInt(number),
                read(port, "state").replaceFirst("^[0-9]+: ", "").toLowerCase(Locale.ROOT),
                read(port, "link_layer"),
                rate.matches("[0-9]+(\\.[0-9]+)?") ? Double.parseDouble(rate) : 0));
      }
    }
    return ports;
  }

  private static String[] names(File directory) {
    String[] names = directory.list();
    if (names == null) {
      return new String[0];
    }
    Arrays.sort(names);
    return names;
  }

  private static String read(Path port, String attribute) {
    try {
      return Files.readString(port.resolve(attribute)).strip();
    } catch (IOException notWhileDown) {
      return "unknown";
    }
  }

  /** Returns the name by which settings know the port, such as {@code mlx5_0:1}. */
  public String name() {
    return device + ":" + number;
  }

  /** Tells whether the port can carry data. */
  public boolean isActive() {
    return state.equals("active");
  }

  /** Returns all that is known of the port, for people. */
  public String describe() {
    String rate =
        gigabits > 0 ? ", " + Double.toString(gigabits).replaceFirst("\\.0$", "") + " Gb/s" : "";
    return name() + " is " + state + " (" + linkLayer + rate + ")";
  }
}
