package org.canele.launcher.threads;

import java.io.Serializable;
import java.lang.classfile.Attributes;
import java.lang.classfile.ClassFile;
import java.lang.classfile.ClassModel;
import java.lang.classfile.CodeElement;
import java.lang.classfile.FieldModel;
import java.lang.classfile.Instruction;
import java.lang.classfile.MethodModel;
import java.lang.classfile.Opcode;
import java.lang.classfile.constantpool.MemberRefEntry;
import java.lang.classfile.instruction.ConstantInstruction;
import java.lang.classfile.instruction.FieldInstruction;
import java.lang.classfile.instruction.InvokeInstruction;
import java.lang.constant.ConstantDescs;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A class of a {@link SharedProgram}, as its file describes it. */
final class ProgramClass {
  /** The longest array that a static initialiser may make and still count as constant. */
  private static final int MAX_TABLE_LENGTH = 1024;

  final int index;
  final Class<?> original;
  final ClassModel model;

  /**
   * The program's own supertypes, in the order in which a field is looked up: the superclass last.
   */
  final List<ProgramClass> supertypes = new ArrayList<>();

  /**
   * The static initialiser that each rank runs. An enum has none, since ranks share its constants.
   */
  final @Nullable MethodModel initialiser;

  /**
   * Whether the initialiser only stores constants. Nothing can tell when such a one runs, so a rank
   * runs it at its start, and uses of the class need no check.
   */
  private final boolean hasConstantInitialiser;

  ProgramClass(int index, Class<?> original, ClassModel model) {
    this.index = index;
    this.original = original;
    this.model = model;
    initialiser = isEnum() ? null : method(ConstantDescs.CLASS_INIT_NAME, "()V");
    hasConstantInitialiser = initialiser != null && storesOnlyConstants(initialiser);
  }

  boolean isEnum() {
    return (model.flags().flagsMask() & ClassFile.ACC_ENUM) != 0;
  }

  /** Tells whether each rank has its own value of a field of this class. */
  boolean isOfEachRank(FieldModel field) {
    return (field.flags().flagsMask() & ClassFile.ACC_STATIC) != 0
        && !isEnum()
        && field.findAttribute(Attributes.constantValue()).isEmpty();
  }

  @Nullable FieldModel field(MemberRefEntry reference) {
    for (FieldModel field : model.fields()) {
      if (field.fieldName().equals(reference.name())
          && field.fieldType().equals(reference.type())) {
        return field;
      }
    }
    return null;
  }

  /**
   * Returns the class that declares a field that is named through this one, if it is the program's.
   */
  @Nullable ProgramClass ownerOfField(MemberRefEntry reference) {
    ProgramClass owner = field(reference) != null ? this : null;
    for (ProgramClass supertype : supertypes) {
      owner = owner != null ? owner : supertype.ownerOfField(reference);
    }
    return owner;
  }

  /** Does for a method what {@link #ownerOfField} does for a field. */
  @Nullable ProgramClass ownerOfMethod(MemberRefEntry reference) {
    if (method(reference.name().stringValue(), reference.type().stringValue()) != null) {
      return this;
    }
    ProgramClass superclass = superclass();
    return superclass == null ? null : superclass.ownerOfMethod(reference);
  }

  @Nullable MethodModel method(String name, String type) {
    for (MethodModel method : model.methods()) {
      if (method.methodName().equalsString(name) && method.methodType().equalsString(type)) {
        return method;
      }
    }
    return null;
  }

  /** Returns the superclass, if it is the program's. */
  @Nullable ProgramClass superclass() {
    return supertypes.isEmpty() || supertypes.getLast().original.isInterface()
        ? null
        : supertypes.getLast();
  }

  /**
   * Tells whether initialising this class does anything that its rank has not done at its start.
   */
  boolean hasLazyInitialiser() {
    ProgramClass superclass = superclass();
    return (initialiser != null && !hasConstantInitialiser)
        || (superclass != null && superclass.hasLazyInitialiser());
  }

  /** Tells whether objects of this class can arrive in a message. */
  boolean canBeSent() {
    return original.isRecord() || Serializable.class.isAssignableFrom(original);
  }

  /** Tells whether {@code other} is this class, or a superclass of it. */
  boolean isOrExtends(ProgramClass other) {
    return other.equals(this)
        || (!other.original.isInterface() && other.original.isAssignableFrom(original));
  }

  private boolean storesOnlyConstants(MethodModel method) {
    Instruction last = null;
    for (CodeElement element : method.code().orElseThrow()) {
      if (element instanceof Instruction instruction) {
        if (!isConstantStep(instruction, last)) {
          return false;
        }
        last = instruction;
      }
    }
    return true;
  }

  private boolean isConstantStep(Instruction instruction, @Nullable Instruction last) {
    Opcode.Kind kind = instruction.opcode().kind();
    if (instruction instanceof FieldInstruction store) {
      return store.opcode() == Opcode.PUTSTATIC && store.owner().equals(model.thisClass());
    } else if (instruction instanceof InvokeInstruction call) {
      return call.name().equalsString("desiredAssertionStatus");
    } else if (kind == Opcode.Kind.NEW_PRIMITIVE_ARRAY || kind == Opcode.Kind.NEW_REF_ARRAY) {
      return last instanceof ConstantInstruction constant
          && constant.constantValue() instanceof Integer length
          && length >= 0
          && length <= MAX_TABLE_LENGTH;
    }
    // That call and a branch set the flag for assertions. Nothing else is read, so there is no
    // loop.
    return kind == Opcode.Kind.CONSTANT
        || kind == Opcode.Kind.BRANCH
        || kind == Opcode.Kind.STACK
        || kind == Opcode.Kind.ARRAY_STORE
        || kind == Opcode.Kind.RETURN;
  }
}
