package org.canele.launcher.pmi;

import static java.lang.foreign.MemorySegment.NULL;
import static java.lang.foreign.ValueLayout.ADDRESS;
import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static java.lang.foreign.ValueLayout.JAVA_SHORT;

import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemoryLayout;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.SymbolLookup;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import org.canele.launcher.natives.Natives;

/**
 * PMIx, through libpmix. The layouts and constants are those of its header on 64-bit systems.
 *
 * <pre>
 * pmix_proc_t    namespace:256 rank:4
 * pmix_value_t   type:2 (6 unused) data:24
 * pmix_info_t    key:512 flags:4 (4 unused) value:32
 * </pre>
 */
@SuppressWarnings("restricted")
final class Pmix implements Pmi {
  private static final String LIBRARY = "libpmix.so.2";
  private static final int PROC_RANK = 256;
  private static final int PROC_BYTES = 260;
  private static final int VALUE_DATA = 8;
  private static final int VALUE_BYTES = 32;
  private static final int INFO_VALUE = 520;
  private static final int INFO_BYTES = INFO_VALUE + VALUE_BYTES;
  private static final short BOOL = 1;
  private static final short STRING = 3;
  private static final short UINT32 = 14;
  private static final byte GLOBAL = 3;
  private static final int WILDCARD = -2;
  private static final int LOST_CONNECTION = -61;

  private final Natives library = load();
  private final Natives.Function get =
      function("PMIx_Get", ADDRESS, ADDRESS, ADDRESS, JAVA_LONG, ADDRESS);
  private final Natives.Function put = function("PMIx_Put", JAVA_BYTE, ADDRESS, ADDRESS);
  private final Natives.Function free =
      Natives.libc().function("free", FunctionDescriptor.ofVoid(ADDRESS));
  private final MemorySegment self = Arena.global().allocate(PROC_BYTES, Long.BYTES);
  private final int size;
  private volatile boolean finished;

  Pmix(Runnable lost) throws IOException {
    check("PMIx_Init", function("PMIx_Init", ADDRESS, ADDRESS, JAVA_LONG).call(self, NULL, 0L));
    MemorySegment value = fetch(WILDCARD, "pmix.job.size", UINT32);
    size = value.get(JAVA_INT, VALUE_DATA);
    free.call(value);
    onLostConnection(
        () -> {
          if (!finished) {
            Thread.ofPlatform().name("canele-pmi").daemon().start(lost);
          }
        });
  }

  private static Natives load() throws IOException {
    try {
      return new Natives(SymbolLookup.libraryLookup(LIBRARY, Arena.global()));
    } catch (IllegalArgumentException missing) {
      throw new IOException(
          "the launcher speaks PMIx, but %s cannot be loaded; install the package libpmix2, or add its directory to LD_LIBRARY_PATH"
              .formatted(LIBRARY),
          missing);
    }
  }

  /** The handler takes nine arguments and needs none. It ends the process, so it never answers. */
  private void onLostConnection(Runnable handler) throws IOException {
    FunctionDescriptor type =
        FunctionDescriptor.ofVoid(
            JAVA_LONG, JAVA_INT, ADDRESS, ADDRESS, JAVA_LONG, ADDRESS, JAVA_LONG, ADDRESS, ADDRESS);
    MethodHandle run;
    try {
      run = MethodHandles.lookup().bind(handler, "run", MethodType.methodType(void.class));
    } catch (ReflectiveOperationException impossible) {
      throw new LinkageError("a Runnable has run", impossible);
    }
    MemorySegment stub =
        Linker.nativeLinker()
            .upcallStub(
                MethodHandles.dropArguments(run, 0, type.toMethodType().parameterList()),
                type,
                Arena.global());
    MemorySegment codes = Arena.global().allocateFrom(JAVA_INT, LOST_CONNECTION);
    String name = "PMIx_Register_event_handler";
    check(
        name,
        function(name, ADDRESS, JAVA_LONG, ADDRESS, JAVA_LONG, ADDRESS, ADDRESS, ADDRESS)
            .call(codes, 1L, NULL, 0L, stub, NULL, NULL));
  }

  @Override
  public int rank() {
    return self.get(JAVA_INT, PROC_RANK);
  }

  @Override
  public int size() {
    return size;
  }

  @Override
  public void put(String key, String text) throws IOException {
    try (Arena arena = Arena.ofConfined()) {
      MemorySegment value = arena.allocate(VALUE_BYTES, Long.BYTES);
      value.set(JAVA_SHORT, 0, STRING);
      value.set(ADDRESS, VALUE_DATA, arena.allocateFrom(text));
      check("PMIx_Put", put.call(GLOBAL, arena.allocateFrom(key), value));
    }
  }

  @Override
  public void fence() throws IOException {
    check("PMIx_Commit", function("PMIx_Commit").call());
    try (Arena arena = Arena.ofConfined()) {
      // Collected now, a value can still be read after its owner has exited.
      MemorySegment collect = arena.allocate(INFO_BYTES, Long.BYTES);
      collect.setString(0, "pmix.collect");
      collect.set(JAVA_SHORT, INFO_VALUE, BOOL);
      collect.set(JAVA_BYTE, INFO_VALUE + VALUE_DATA, (byte) 1);
      check(
          "PMIx_Fence",
          function("PMIx_Fence", ADDRESS, JAVA_LONG, ADDRESS, JAVA_LONG)
              .call(NULL, 0L, collect, 1L));
    }
  }

  @Override
  public String get(int owner, String key) throws IOException {
    MemorySegment value = fetch(owner, key, STRING);
    MemorySegment string = value.get(ADDRESS, VALUE_DATA);
    String text = string.equals(NULL) ? "" : string.reinterpret(Integer.MAX_VALUE).getString(0);
    free.call(string);
    free.call(value);
    return text;
  }

  /** Returns a value that the caller frees. */
  private synchronized MemorySegment fetch(int owner, String key, short type) throws IOException {
    if (finished) {
      throw new IOException("this rank has left the job");
    }
    try (Arena arena = Arena.ofConfined()) {
      MemorySegment proc = arena.allocate(PROC_BYTES, Long.BYTES).copyFrom(self);
      proc.set(JAVA_INT, PROC_RANK, owner);
      MemorySegment result = arena.allocate(ADDRESS);
      check("PMIx_Get of " + key, get.call(proc, arena.allocateFrom(key), NULL, 0L, result));
      MemorySegment value = result.get(ADDRESS, 0).reinterpret(VALUE_BYTES);
      if (value.address() == 0 || value.get(JAVA_SHORT, 0) != type) {
        throw new IOException("the launcher's " + key + " is not of the type expected");
      }
      return value;
    }
  }

  @Override
  public synchronized void finish() throws IOException {
    finished = true;
    check("PMIx_Finalize", function("PMIx_Finalize", ADDRESS, JAVA_LONG).call(NULL, 0L));
  }

  @Override
  public void abort(int status) throws IOException {
    MemorySegment message = Arena.ofAuto().allocateFrom("a rank has failed");
    check(
        "PMIx_Abort",
        function("PMIx_Abort", JAVA_INT, ADDRESS, ADDRESS, JAVA_LONG)
            .call(status, message, NULL, 0L));
  }

  private Natives.Function function(String name, MemoryLayout... parameters) {
    return library.function(name, FunctionDescriptor.of(JAVA_INT, parameters));
  }

  private static void check(String call, long status) throws IOException {
    if (status < 0) {
      throw new IOException(call + " has failed with PMIx status " + status);
    }
  }
}
