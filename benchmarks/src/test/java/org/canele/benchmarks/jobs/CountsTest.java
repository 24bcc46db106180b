package org.canele.benchmarks.jobs;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import org.junit.jupiter.api.Test;

class CountsTest {
  private static final String VM_LOG =
      """
        Total compilation time   :   0.281 s
          Standard compilation   :   0.270 s, Average : 0.001 s
        Total compiled methods    :      468 methods
          Standard compilation    :      460 methods
      """;

  private static final List<String> CLASS_LOG =
      List.of(
          "java.lang.Object source: shared objects file",
          "org.canele.Data source: shared objects file (top)",
          "jobs.mpj.Hello source: file:/classes/",
          "jobs.mpj.Hello$$Lambda/0x01 source: jobs.mpj.Hello",
          "java.util.BitSet source: jrt:/java.base",
          "java.lang.invoke.LambdaForm$MH/0x02 source: __JVM_LookupDefineClass__",
          "mpi.MPI source: file:/lib/mpi.jar");

  @Test
  void classesFromACacheAndTheProgramsOwnAreNotCounted() throws Exception {
    assertThat(Counts.parse(VM_LOG, CLASS_LOG)).isEqualTo(new Counts(468, 0.281, 3));
  }

  @Test
  void aDecimalCommaIsRead() throws Exception {
    assertThat(Counts.parse(VM_LOG.replace('.', ','), CLASS_LOG).compilerSeconds())
        .isEqualTo(0.281);
  }

  @Test
  void missingStatisticsAreNoZero() {
    assertThatThrownBy(() -> Counts.parse("", CLASS_LOG)).hasMessageContaining("CITime");
  }

  @Test
  void aRankIsAJvmThatLoadedTheProgram() {
    assertThat(Counts.loaded(CLASS_LOG, "jobs.mpj.Hello")).isTrue();
    assertThat(Counts.loaded(CLASS_LOG, "jobs.mpj.Hell")).isFalse();
  }

  @Test
  void theGreatestOfEachCountIsKept() {
    assertThat(new Counts(1, 5, 3).max(new Counts(4, 2, 6))).isEqualTo(new Counts(4, 5, 6));
  }

  @Test
  void thePeakIsThatOfTheResidentSet() {
    String status = "VmPeak:\t 900 kB\nVmHWM:\t     70 kB\nVmRSS:\t     60 kB\n";

    assertThat(ProcessWatcher.parsePeakKib(status)).hasValue(70);
    assertThat(ProcessWatcher.parsePeakKib("State:\tZ (zombie)\n")).isEmpty();
  }
}
