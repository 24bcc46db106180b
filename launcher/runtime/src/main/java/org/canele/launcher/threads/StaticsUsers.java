package org.canele.launcher.threads;

import static java.lang.classfile.ClassFile.ACC_PRIVATE;
import static java.lang.classfile.ClassFile.ACC_STATIC;

import java.lang.classfile.CodeElement;
import java.lang.classfile.MethodModel;
import java.lang.classfile.Opcode;
import java.lang.classfile.attribute.CodeAttribute;
import java.lang.classfile.instruction.FieldInstruction;
import java.lang.classfile.instruction.InvokeInstruction;
import java.lang.classfile.instruction.NewObjectInstruction;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Finds the methods of a program that need the rank's {@link RankStatics}, and those that get it
 * from their callers.
 *
 * <p>The JIT does not move the lookup of the current thread out of a loop. Short methods that each
 * made one slowed the loop around them threefold, so they take the object as a last parameter.
 */
final class StaticsUsers {
  /** HotSpot inlines no longer method. */
  private static final int MAX_INLINED_BYTES = 325;

  private final ProgramClasses classes;
  private final Set<MethodModel> users = new HashSet<>();

  /** The callers of each method that could take the parameter. */
  private final Map<MethodModel, List<MethodModel>> callers = new HashMap<>();

  StaticsUsers(ProgramClasses classes) {
    this.classes = classes;
    List<MethodModel> direct = new ArrayList<>();
    for (ProgramClass type : classes.all) {
      for (MethodModel method : type.model.methods()) {
        if (method.code().isPresent() && scan(type, method)) {
          direct.add(method);
        }
      }
    }
    while (!direct.isEmpty()) {
      MethodModel user = direct.removeLast();
      if (users.add(user)) {
        direct.addAll(callers.getOrDefault(user, List.of()));
      }
    }
  }

  boolean contains(MethodModel method) {
    return users.contains(method);
  }

  /** Tells whether a method gets a twin that has the parameter. */
  boolean hasTwin(@Nullable MethodModel method) {
    return users.contains(method) && callers.containsKey(method);
  }

  /** Tells whether a call goes to a method's twin. */
  boolean callsTwin(InvokeInstruction call) {
    return hasTwin(shortTargetOf(call));
  }

  static boolean isOfMpi(CodeElement element) {
    return (element instanceof FieldInstruction field
            && field.owner().name().equalsString(ProgramClasses.MPI))
        || (element instanceof InvokeInstruction call
            && call.owner().name().equalsString(ProgramClasses.MPI));
  }

  /** Returns the class of the program that the JVM would initialise for an instruction. */
  @Nullable ProgramClass initialisedBy(CodeElement element) {
    if (element instanceof FieldInstruction field
        && (field.opcode() == Opcode.GETSTATIC || field.opcode() == Opcode.PUTSTATIC)) {
      return classes.ownerOfField(field.field());
    } else if (element instanceof InvokeInstruction call && call.opcode() == Opcode.INVOKESTATIC) {
      return classes.ownerOfMethod(call.method());
    }
    return element instanceof NewObjectInstruction made ? classes.named(made.className()) : null;
  }

  /** Notes a method's calls, and tells whether one of its own instructions needs the statics. */
  private boolean scan(ProgramClass type, MethodModel method) {
    boolean uses = false;
    for (CodeElement element : method.code().orElseThrow()) {
      ProgramClass used = initialisedBy(element);
      uses |=
          isOfMpi(element)
              || classes.needsCheck(type, used)
              || (element instanceof FieldInstruction && used != null);
      MethodModel target = element instanceof InvokeInstruction call ? shortTargetOf(call) : null;
      if (target != null) {
        callers.computeIfAbsent(target, _ -> new ArrayList<>()).add(method);
      }
    }
    return uses;
  }

  /**
   * Returns the only method that a call can reach, if that is the program's and may have a twin.
   */
  private @Nullable MethodModel shortTargetOf(InvokeInstruction call) {
    String name = call.name().stringValue();
    String signature = call.type().stringValue();
    ProgramClass owner = name.startsWith("<") ? null : classes.ownerOfMethod(call.method());
    MethodModel target = owner == null ? null : owner.method(name, signature);
    if (owner == null
        || target == null
        || target.code().isEmpty()
        || ((CodeAttribute) target.code().get()).codeLength() > MAX_INLINED_BYTES) {
      return null;
    }
    int flags = target.flags().flagsMask();
    if ((flags & ACC_PRIVATE) != 0) {
      return target;
    }
    // Another method that is not private would change the default serial version.
    boolean fixed = (flags & ACC_STATIC) != 0 || !owner.original.isInterface();
    for (ProgramClass other : classes.all) {
      fixed &=
          other.equals(owner) || !other.isOrExtends(owner) || other.method(name, signature) == null;
    }
    return fixed && !owner.canBeSent() ? target : null;
  }
}
