package org.canele.tests.spaces;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.InputStream;
import java.io.OutputStream;
import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.SymbolLookup;
import java.lang.foreign.ValueLayout;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.Locale;
import org.canele.tests.jobs.Installed;

/** A build of gpu_double.c, for "cuda" or "hip". */
record GpuDouble(String vendor, Path library) {
  static GpuDouble build(String vendor, Path directory) throws Exception {
    Installed.assume("gcc", "gcc");
    Path library = directory.resolve(vendor + "-double.so");
    String define = "-D" + vendor.toUpperCase(Locale.ROOT);
    Process gcc =
        new ProcessBuilder("gcc", "-shared", "-fPIC", define, "-o", "" + library, "-xc", "-")
            .redirectErrorStream(true)
            .start();
    try (InputStream source = GpuDouble.class.getResourceAsStream("gpu_double.c");
        OutputStream in = gcc.getOutputStream()) {
      source.transferTo(in);
    }
    String said = new String(gcc.getInputStream().readAllBytes(), StandardCharsets.UTF_8);
    assertThat(gcc.waitFor()).as(said).isZero();
    return new GpuDouble(vendor, library);
  }

  String key() {
    return "canele." + vendor + ".library";
  }

  /** Returns the number of allocations and streams that have not been freed. */
  @SuppressWarnings("restricted")
  int live() throws Throwable {
    return (int)
        Linker.nativeLinker()
            .downcallHandle(
                SymbolLookup.libraryLookup(library, Arena.global()).findOrThrow("double_live"),
                FunctionDescriptor.of(ValueLayout.JAVA_INT))
            .invokeExact();
  }
}
