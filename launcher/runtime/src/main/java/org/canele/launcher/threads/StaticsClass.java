package org.canele.launcher.threads;

import static java.lang.classfile.ClassFile.ACC_ABSTRACT;
import static java.lang.classfile.ClassFile.ACC_PUBLIC;
import static java.lang.classfile.ClassFile.ACC_STATIC;
import static java.lang.classfile.ClassFile.ACC_VOLATILE;
import static java.lang.constant.ConstantDescs.CD_CallSite;
import static java.lang.constant.ConstantDescs.CD_int;
import static java.lang.constant.ConstantDescs.CD_void;
import static java.lang.constant.ConstantDescs.INIT_NAME;
import static java.lang.constant.ConstantDescs.MTD_void;
import static java.lang.constant.ConstantDescs.ofCallsiteBootstrap;
import static java.util.Objects.requireNonNull;

import java.lang.classfile.ClassBuilder;
import java.lang.classfile.ClassFile;
import java.lang.classfile.CodeBuilder;
import java.lang.classfile.TypeKind;
import java.lang.classfile.instruction.FieldInstruction;
import java.lang.classfile.instruction.InvokeInstruction;
import java.lang.constant.ClassDesc;
import java.lang.constant.DirectMethodHandleDesc;
import java.lang.constant.DynamicCallSiteDesc;
import java.lang.constant.MethodTypeDesc;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;

/**
 * Generates the subclass of {@link RankStatics} that has a program's static fields, from the uses
 * that it is told of.
 *
 * <pre>
 * RankStatics
 *   Statics      one for all ranks: a field for each static field, a check for each class with an
 *                initialiser, and an abstract method for each method of mpi.MPI
 *     OwnMpi     one in each rank's loader: copies the fields of that rank's mpi.MPI, and calls its
 *                methods
 * </pre>
 */
final class StaticsClass {
  static final String NAME = "org.canele.launcher.threads.Statics";
  static final String OF_RANK = "org.canele.launcher.threads.OwnMpi";
  static final ClassDesc TYPE = ClassDesc.of(NAME);
  static final ClassDesc BASE = ClassDesc.of(RankStatics.class.getName());
  private static final ClassDesc MPI = ClassDesc.ofInternalName(ProgramClasses.MPI);

  private static final String CHECK = "check$";
  private static final MethodTypeDesc CHECK_TYPE = MethodTypeDesc.of(CD_void, BASE);
  private static final DirectMethodHandleDesc LINK_CHECK =
      ofCallsiteBootstrap(
          ClassDesc.of(InitialisationCheck.class.getName()), "link", CD_CallSite, CD_int);

  private record Field(ClassDesc type, int flags) {}

  private final Map<String, Field> fields = new HashMap<>();
  private final Map<String, FieldInstruction> mpiFields = new HashMap<>();
  private final Set<Integer> checked = new HashSet<>();
  private final Map<String, String> names = new HashMap<>();
  private final Map<String, InvokeInstruction> mpiMethods = new HashMap<>();

  /** Returns the name of the field that stands for a static one of the program's. */
  String field(ProgramClass owner, FieldInstruction use) {
    String name = nameOf(owner.model.thisClass().asInternalName(), use);
    int flags = requireNonNull(owner.field(use.field())).flags().flagsMask();
    fields.put(name, new Field(use.typeSymbol(), ACC_PUBLIC | (flags & ACC_VOLATILE)));
    return name;
  }

  /** Returns the name of the field that stands for one of {@code mpi.MPI}. */
  String mpiField(FieldInstruction use) {
    String name = nameOf(ProgramClasses.MPI, use);
    mpiFields.put(name, use);
    fields.put(name, new Field(use.typeSymbol(), ACC_PUBLIC));
    return name;
  }

  /**
   * Writes the call that stands for one of {@code mpi.MPI}. The rank's instance is on the stack.
   */
  void callMpi(CodeBuilder out, InvokeInstruction call) {
    mpiMethods.put(call.name().stringValue() + call.type().stringValue(), call);
    out.invokestatic(TYPE, call.name().stringValue(), withInstance(call.typeSymbol()));
  }

  /** Writes an {@link InitialisationCheck}. The rank's instance is on the stack. */
  void check(CodeBuilder out, ProgramClass used) {
    checked.add(used.index);
    out.invokestatic(TYPE, CHECK + used.index, CHECK_TYPE);
  }

  /** Returns a signature with the statics as its last parameter. */
  static MethodTypeDesc withInstance(MethodTypeDesc type) {
    return type.insertParameterTypes(type.parameterCount(), TYPE);
  }

  /** A field keeps its name, which error messages show, unless another has taken it. */
  private String nameOf(String owner, FieldInstruction use) {
    String name = use.name().stringValue();
    String key = owner + "." + name + "." + use.type().stringValue();
    if (!names.containsKey(key)) {
      while (fields.containsKey(name)) {
        name += "$" + fields.size();
      }
      names.put(key, name);
    }
    return requireNonNull(names.get(key));
  }

  /**
   * Checks that {@code mpi.MPI} has the fields that the program names. A rank copies them all at
   * its start, whereas the JVM would fail only at an instruction that uses a missing one.
   */
  void requireMpiFields(ClassLoader source) throws ReflectiveOperationException {
    for (FieldInstruction use : mpiFields.values()) {
      String name = use.name().stringValue();
      Class<?> type = source.loadClass("mpi.MPI").getField(name).getType();
      if (!use.type().equalsString(type.descriptorString())) {
        throw new NoSuchFieldException(name);
      }
    }
  }

  byte[] shared() {
    return ClassFile.of().build(TYPE, this::writeShared);
  }

  private void writeShared(ClassBuilder type) {
    type.withFlags(ACC_PUBLIC | ACC_ABSTRACT).withSuperclass(BASE);
    type.withMethodBody(
        INIT_NAME,
        MTD_void,
        ACC_PUBLIC,
        out -> out.aload(0).invokespecial(BASE, INIT_NAME, MTD_void).return_());
    fields.forEach((name, field) -> type.withField(name, field.type(), field.flags()));
    for (int index : checked) {
      DynamicCallSiteDesc site = DynamicCallSiteDesc.of(LINK_CHECK, "check", CHECK_TYPE, index);
      type.withMethodBody(
          CHECK + index,
          CHECK_TYPE,
          ACC_PUBLIC | ACC_STATIC,
          out -> out.aload(0).invokedynamic(site).return_());
    }
    for (InvokeInstruction call : mpiMethods.values()) {
      String name = call.name().stringValue();
      MethodTypeDesc signature = call.typeSymbol();
      type.withMethod(name, signature, ACC_PUBLIC | ACC_ABSTRACT, _ -> {});
      type.withMethodBody(
          name,
          withInstance(signature),
          ACC_PUBLIC | ACC_STATIC,
          out -> {
            out.aload(out.parameterSlot(signature.parameterCount()));
            loadParameters(out, signature).invokevirtual(TYPE, name, signature);
            out.return_(TypeKind.from(signature.returnType()));
          });
    }
  }

  byte[] ofRank() {
    return ClassFile.of().build(ClassDesc.of(OF_RANK), this::writeOfRank);
  }

  private void writeOfRank(ClassBuilder type) {
    type.withSuperclass(TYPE);
    type.withMethodBody(
        INIT_NAME,
        MTD_void,
        ACC_PUBLIC,
        out -> {
          out.aload(0).invokespecial(TYPE, INIT_NAME, MTD_void);
          mpiFields.forEach(
              (name, use) ->
                  out.aload(0)
                      .getstatic(MPI, use.name().stringValue(), use.typeSymbol())
                      .putfield(TYPE, name, use.typeSymbol()));
          out.return_();
        });
    for (InvokeInstruction call : mpiMethods.values()) {
      MethodTypeDesc signature = call.typeSymbol();
      type.withMethodBody(
          call.name().stringValue(),
          signature,
          ACC_PUBLIC,
          out ->
              loadParameters(out, signature)
                  .invokestatic(MPI, call.name().stringValue(), signature)
                  .return_(TypeKind.from(signature.returnType())));
    }
  }

  private static CodeBuilder loadParameters(CodeBuilder out, MethodTypeDesc signature) {
    for (int i = 0; i < signature.parameterCount(); i++) {
      out.loadLocal(TypeKind.from(signature.parameterType(i)), out.parameterSlot(i));
    }
    return out;
  }
}
