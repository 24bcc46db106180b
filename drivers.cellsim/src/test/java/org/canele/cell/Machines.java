package org.canele.cell;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

import java.lang.foreign.ValueLayout;
import java.util.SplittableRandom;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;

/** What the tests of the machine share. */
final class Machines {
  static final int MEMORY_BYTES = 1 << 20;
  static final CellConfig SMALL = CellConfig.DEFAULT.withMemoryBytes(MEMORY_BYTES);
  static final int ALL_TAGS = -1;

  /** Long enough for anything that can happen to do so. */
  static final long MILLISECOND_PS = 1_000_000_000;

  private Machines() {}

  static byte[] noise(int bytes) {
    byte[] noise = new byte[bytes];
    new SplittableRandom(bytes).nextBytes(noise);
    return noise;
  }

  static byte[] stored(Spu spu, int local, int bytes) {
    return spu.localStore().asSlice(local, bytes).toArray(ValueLayout.JAVA_BYTE);
  }

  static void assertBreaks(Rule rule, ThrowingCallable command) {
    assertThatExceptionOfType(RuleViolation.class)
        .isThrownBy(command)
        .withMessageContaining(rule.name())
        .withMessageContaining(rule.statement())
        .satisfies(violation -> assertThat(violation.rule()).isEqualTo(rule));
  }
}
