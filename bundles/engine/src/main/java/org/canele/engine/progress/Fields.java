package org.canele.engine.progress;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;

/** Finds the handle of a field that is also used without the lock. */
public final class Fields {
  private Fields() {}

  public static VarHandle handle(MethodHandles.Lookup owner, String name, Class<?> type) {
    try {
      return owner.findVarHandle(owner.lookupClass(), name, type);
    } catch (ReflectiveOperationException impossible) {
      throw new LinkageError("no field " + name, impossible);
    }
  }
}
