package org.canele.core.engine;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class ProviderSlotTest {
  @Test
  void aLateBindingOfAProviderThatHasGoneLeavesItsSuccessorInPlace() {
    ProviderSlot<String> slot = new ProviderSlot<>("test", String.class);
    slot.set("successor");

    slot.set(null);

    assertThat(slot.isFilled()).isTrue();
    assertThat(slot.get()).isEqualTo("successor");
  }
}
