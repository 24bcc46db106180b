package org.canele.launcher.natives;

import java.io.IOException;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.SymbolLookup;
import java.lang.invoke.MethodHandle;

/** Calls into a C library, where they are too few for their cost to matter. */
public record Natives(SymbolLookup library) {
  /** Returns the system's C library. */
  public static Natives libc() {
    return new Natives(Linker.nativeLinker().defaultLookup());
  }

  /** Finds a function. */
  @SuppressWarnings("restricted")
  public Function function(String name, FunctionDescriptor type, Linker.Option... options) {
    return new Function(
        Linker.nativeLinker().downcallHandle(library.findOrThrow(name), type, options));
  }

  /** A C function. */
  public record Function(MethodHandle handle) {
    /** Returns the result if it is a number, and otherwise 0. */
    public long call(Object... arguments) throws IOException {
      try {
        return handle.invokeWithArguments(arguments) instanceof Number n ? n.longValue() : 0;
      } catch (Throwable failure) {
        throw new IOException("a native call has failed: " + failure, failure);
      }
    }
  }
}
