package org.canele.cell;

import java.util.List;
import java.util.stream.Stream;
import org.canele.cell.bus.Bus;
import org.canele.cell.state.State;
import org.canele.cell.time.Timeline;

/** What all units of one machine share. */
record Hardware(
    CellConfig config,
    State state,
    Timeline timeline,
    Bus bus,
    Addresses addresses,
    Reservations reservations,
    List<Registers> registers) {
  /** Two cycles at 3.2 GHz: an SPU's read or write of a channel. */
  static final long CHANNEL_PS = 625;

  /** The PPE's read or write of an SPE's register, across the bus. */
  static final long REGISTER_PS = 100_000;

  static Hardware of(CellConfig config, State state, long startPs) {
    return new Hardware(
        config,
        state,
        new Timeline(startPs),
        new Bus(
            state.bus(), config.chips(), config.busBytesPerSecond(), config.memoryBytesPerSecond()),
        new Addresses(state),
        new Reservations(config.spes()),
        Stream.generate(Registers::new).limit(config.spes()).toList());
  }

  int checkSpe(int spe) {
    if (spe < 0 || spe >= config.spes()) {
      throw new IllegalArgumentException(
          "there is no SPE " + spe + ": the machine has " + config.spes() + ", numbered from 0");
    }
    return spe;
  }
}
