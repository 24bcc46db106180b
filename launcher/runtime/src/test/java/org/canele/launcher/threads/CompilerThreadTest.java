package org.canele.launcher.threads;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.locks.LockSupport;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;

class CompilerThreadTest {
  /** This module's tests run without the optimising compiler, so a thread of its name stands in. */
  @Test
  @EnabledOnOs(value = OS.LINUX, disabledReason = "it reads /proc")
  void itIsBusyOnlyWhileItsThreadRuns() throws InterruptedException {
    assertThat(CompilerThread.find("C2")).isEmpty();
    CountDownLatch started = new CountDownLatch(1);
    AtomicBoolean works = new AtomicBoolean(true);
    Thread thread =
        Thread.ofPlatform()
            .name("C2 CompilerThre")
            .daemon()
            .start(
                () -> {
                  started.countDown();
                  while (works.get()) {
                    Thread.onSpinWait();
                  }
                  while (!Thread.interrupted()) {
                    LockSupport.park();
                  }
                });
    started.await();
    CompilerThread compiler = CompilerThread.find("C2").orElseThrow();
    assertThat(CompilerThread.findAll()).hasSize(2);

    awaitBusy(compiler, true);
    works.set(false);
    awaitBusy(compiler, false);

    assertThat(thread.isAlive()).isTrue();
    thread.interrupt();
  }

  /** The test's time-out fails a state that never comes. */
  private static void awaitBusy(CompilerThread compiler, boolean busy) throws InterruptedException {
    while (compiler.isBusy() != busy) {
      Thread.sleep(1);
    }
  }
}
