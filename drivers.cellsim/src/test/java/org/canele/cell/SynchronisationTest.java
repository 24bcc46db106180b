package org.canele.cell;

import static java.lang.foreign.ValueLayout.JAVA_INT;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.canele.cell.Machines.ALL_TAGS;
import static org.canele.cell.Machines.MILLISECOND_PS;
import static org.canele.cell.Machines.SMALL;
import static org.canele.cell.Machines.assertBreaks;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/** Mailboxes, signals and reservations. */
class SynchronisationTest {
  private static final long LINE = 1024;

  @AutoClose private final Cell cell = new Cell(SMALL);
  private final Ppe ppe = cell.ppe();
  private final Spu spu = cell.spu(0);
  private final List<Integer> passed = new ArrayList<>();

  @Test
  void theInboundMailboxHoldsFourWordsAndAFifthReplacesTheFourth() {
    List.of(1, 2, 3, 4).forEach(word -> ppe.writeMailbox(0, word));
    assertThat(ppe.mailboxRoom(0)).isZero();
    assertThat(Stream.generate(spu::readMailbox).limit(4)).containsExactly(1, 2, 3, 4);

    List.of(1, 2, 3, 4, 5).forEach(word -> ppe.writeMailbox(0, word));

    assertThat(Stream.generate(spu::readMailbox).limit(4)).containsExactly(1, 2, 3, 5);
    assertThat(spu.mailboxCount()).isZero();
  }

  @Test
  void neitherProcessorWorksForLessThanNoTime() {
    assertThatIllegalArgumentException()
        .isThrownBy(() -> ppe.compute(-1))
        .withMessageContaining("-1 ps");
    assertThatIllegalArgumentException()
        .isThrownBy(() -> spu.compute(-1))
        .withMessageContaining("-1 ps");
  }

  @Test
  void anSpuBlocksOnAnEmptyInboundMailbox() {
    cell.start(0, reader -> passed.add(reader.readMailbox()));
    ppe.compute(MILLISECOND_PS);
    assertThat(passed).isEmpty();

    ppe.writeMailbox(0, -7);
    cell.finish();

    assertThat(passed).containsExactly(-7);
    assertThat(cell.report().spes().getFirst().idlePs()).isGreaterThan(MILLISECOND_PS);
  }

  @Test
  void eachOutboundMailboxHoldsOneWordAndThenBlocksItsSpu() {
    cell.start(
        3,
        writer -> {
          writer.writeMailbox(1);
          writer.writeInterruptMailbox(2);
          passed.add(2);
          writer.writeMailbox(3);
          passed.add(3);
          writer.writeInterruptMailbox(4);
          passed.add(4);
        });
    ppe.compute(MILLISECOND_PS);
    assertThat(passed).containsExactly(2);

    assertThat(ppe.readMailbox(3)).isEqualTo(1);
    ppe.compute(MILLISECOND_PS);
    assertThat(passed).containsExactly(2, 3);

    assertThat(ppe.awaitInterrupt()).isEqualTo(new Ppe.Interrupt(3, 2));
    assertThat(ppe.awaitInterrupt()).isEqualTo(new Ppe.Interrupt(3, 4));
    assertThat(ppe.readMailbox(3)).isEqualTo(3);
    assertThat(ppe.hasMail(3)).isFalse();
  }

  @Test
  void aSignalRegisterOverwritesOrGathersAndReadingClearsIt() {
    ppe.setSignalMode(0, 2, SignalMode.OR);
    for (int register = 1; register <= 2; register++) {
      ppe.signal(0, register, 0b001);
      cell.spu(1).mfc().signal(0, register, 0b100, 0, Order.NONE);
      cell.spu(1).mfc().awaitAll(1);
    }

    assertThat(spu.readSignal(1)).isEqualTo(0b100);
    assertThat(spu.readSignal(2)).isEqualTo(0b101);
    assertThat(spu.hasSignal(2)).isFalse();
    ppe.signal(0, 2, 0b010);
    assertThat(spu.readSignal(2)).isEqualTo(0b010);
    assertBreaks(Rule.SIGNAL_REGISTER, () -> ppe.signal(0, 0, 1));
    assertBreaks(Rule.SIGNAL_REGISTER, () -> spu.readSignal(3));
  }

  @Test
  void aConditionalPutNeedsAReservationOnItsLineAndUsesItUp() {
    spu.localStore().set(JAVA_INT, 0, 5);
    assertThat(spu.putConditional(0, LINE)).isFalse();
    spu.getAndReserve(128, LINE + 128);
    assertThat(spu.putConditional(0, LINE)).isFalse();
    assertThat(ppe.memory().get(JAVA_INT, LINE)).isZero();

    spu.getAndReserve(128, LINE);

    assertThat(spu.putConditional(0, LINE)).isTrue();
    assertThat(ppe.memory().get(JAVA_INT, LINE)).isEqualTo(5);
    assertThat(spu.putConditional(0, LINE)).isFalse();
    assertBreaks(Rule.LOCK_LINE, () -> spu.getAndReserve(0, LINE + 64));
    assertBreaks(Rule.LOCK_LINE, () -> spu.putConditional(64, LINE));
  }

  @Test
  void anotherUnitsStoreCancelsAReservationOnlyIfItTouchesTheLine() {
    for (long offset : new long[] {-1, 0, 127, 128}) {
      boolean outside = offset < 0 || offset > 127;
      spu.getAndReserve(0, LINE);
      ppe.store(LINE + offset, new byte[1]);
      assertThat(spu.putConditional(0, LINE)).as("the PPE at %d", offset).isEqualTo(outside);

      spu.getAndReserve(0, LINE);
      cell.spu(1).mfc().put(Math.floorMod(offset, 16), LINE + offset, 1, 0);
      cell.spu(1).mfc().awaitAll(ALL_TAGS);
      assertThat(spu.putConditional(0, LINE)).as("an SPE at %d", offset).isEqualTo(outside);
    }
  }

  @Test
  void eightSpesThatIncrementOneWordLoseNoUpdate() {
    for (int spe = 0; spe < 8; spe++) {
      cell.start(
          spe,
          adder -> {
            for (int added = 0; added < 10; added += adder.putConditional(0, LINE) ? 1 : 0) {
              adder.getAndReserve(0, LINE);
              adder.localStore().set(JAVA_INT, 0, adder.localStore().get(JAVA_INT, 0) + 1);
            }
          });
    }
    cell.finish();

    assertThat(ppe.memory().get(JAVA_INT, LINE)).isEqualTo(80);
    assertThat(cell.report().dmas()).as("with the tries that failed").isGreaterThan(160);
  }

  @Test
  void aDeadlockSaysWhoWaitsForWhatAndClosingEndsThePrograms() {
    cell.start(1, Spu::readMailbox);
    cell.start(
        2,
        waiter -> {
          try {
            waiter.readSignal(2);
          } finally {
            passed.add(2);
          }
        });

    assertThatIllegalStateException()
        .isThrownBy(() -> ppe.readMailbox(1))
        .withMessage(
            "deadlock: the caller waits for the mailbox of SPE 1;"
                + " SPE 1 waits for its inbound mailbox; SPE 2 waits for signal 2");
    assertThatIllegalStateException().isThrownBy(() -> cell.start(1, Spu::readMailbox));
    cell.close();
    assertThat(passed).containsExactly(2);
  }

  @Test
  void aProgramsIllegalCommandComesOutOfThePpesWait() {
    cell.start(5, faulty -> faulty.mfc().get(0, 0, 100, 0));

    assertBreaks(Rule.SIZE, cell::finish);
  }
}
