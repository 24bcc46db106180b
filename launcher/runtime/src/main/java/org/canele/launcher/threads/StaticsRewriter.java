package org.canele.launcher.threads;

import static java.lang.classfile.ClassFile.ACC_PRIVATE;
import static java.lang.classfile.ClassFile.ACC_STATIC;
import static java.lang.classfile.ClassFile.ACC_SYNCHRONIZED;
import static java.lang.classfile.ClassFile.ACC_SYNTHETIC;
import static java.lang.constant.ConstantDescs.CD_Object;
import static java.lang.constant.ConstantDescs.CD_Throwable;
import static java.lang.constant.ConstantDescs.CD_boolean;
import static java.lang.constant.ConstantDescs.CD_int;
import static java.lang.constant.ConstantDescs.CD_void;
import static java.lang.constant.ConstantDescs.CLASS_INIT_NAME;
import static java.lang.constant.ConstantDescs.INIT_NAME;
import static java.lang.constant.ConstantDescs.MTD_void;

import java.lang.classfile.AccessFlags;
import java.lang.classfile.Attributes;
import java.lang.classfile.ClassBuilder;
import java.lang.classfile.ClassElement;
import java.lang.classfile.ClassFile;
import java.lang.classfile.ClassTransform;
import java.lang.classfile.CodeBuilder;
import java.lang.classfile.CodeElement;
import java.lang.classfile.CodeModel;
import java.lang.classfile.CodeTransform;
import java.lang.classfile.FieldModel;
import java.lang.classfile.Label;
import java.lang.classfile.MethodElement;
import java.lang.classfile.MethodModel;
import java.lang.classfile.Opcode;
import java.lang.classfile.TypeKind;
import java.lang.classfile.attribute.CodeAttribute;
import java.lang.classfile.attribute.StackMapFrameInfo;
import java.lang.classfile.attribute.StackMapFrameInfo.ObjectVerificationTypeInfo;
import java.lang.classfile.attribute.StackMapFrameInfo.SimpleVerificationTypeInfo;
import java.lang.classfile.attribute.StackMapFrameInfo.VerificationTypeInfo;
import java.lang.classfile.attribute.StackMapTableAttribute;
import java.lang.classfile.instruction.FieldInstruction;
import java.lang.classfile.instruction.InvokeInstruction;
import java.lang.classfile.instruction.NewObjectInstruction;
import java.lang.classfile.instruction.ReturnInstruction;
import java.lang.constant.MethodTypeDesc;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Rewrites a class of a {@link SharedProgram} so that its static state is in the calling rank's
 * {@link RankStatics}. A method that needs that object fetches it once, into a new local variable.
 * The class's static fields are removed, and its initialiser becomes an ordinary method. A class
 * that can be sent keeps the fields, unused, and an empty initialiser, because its default serial
 * version depends on them.
 */
final class StaticsRewriter implements ClassTransform {
  /** HotSpot never compiles a longer method. */
  private static final int MAX_COMPILED_BYTES = 8000;

  private static final String CHECK = "static$check$";
  private static final MethodTypeDesc CHECK_TYPE = MethodTypeDesc.of(CD_void, StaticsClass.TYPE);

  private final ProgramClass type;
  private final ProgramClasses classes;
  private final StaticsClass statics;

  /**
   * The class that each check initialises. Each use has a method of its own, so that the JIT sees
   * the check fail only where a rank first uses the class, and leaves it out of all other loops.
   */
  private final List<ProgramClass> checks = new ArrayList<>();

  private StaticsRewriter(ProgramClass type, ProgramClasses classes, StaticsClass statics) {
    this.type = type;
    this.classes = classes;
    this.statics = statics;
  }

  /**
   * Returns the new class file.
   *
   * @throws NotShareable if a method would become too long, or the file is too old
   */
  static byte[] rewrite(ProgramClass type, ProgramClasses classes, StaticsClass statics) {
    String tooLong = type.original.getName() + " has a method that is too long";
    byte[] file;
    try {
      file =
          ClassRewriter.FILES.transformClass(
              type.model, new StaticsRewriter(type, classes, statics));
    } catch (IllegalArgumentException pastTheLimitsOfAClassFile) {
      throw new NotShareable(tooLong);
    }
    List<MethodModel> before = type.model.methods();
    List<MethodModel> after = ClassFile.of().parse(file).methods();
    for (int i = 0; i < before.size(); i++) {
      if (length(after.get(i)) > MAX_COMPILED_BYTES
          && length(before.get(i)) <= MAX_COMPILED_BYTES) {
        throw new NotShareable(tooLong);
      }
    }
    return file;
  }

  private static int length(MethodModel method) {
    return method.code().orElse(null) instanceof CodeAttribute code ? code.codeLength() : 0;
  }

  @Override
  public void accept(ClassBuilder out, ClassElement member) {
    if (member instanceof MethodModel method
        && method.code().orElse(null) instanceof CodeAttribute code) {
      rewrite(out, method, code);
    } else if (!(member instanceof FieldModel field && type.isOfEachRank(field))
        || type.canBeSent()) {
      out.with(member);
    }
  }

  private void rewrite(ClassBuilder out, MethodModel method, CodeAttribute code) {
    int flags = method.flags().flagsMask();
    boolean locks = (flags & ACC_STATIC) != 0 && (flags & ACC_SYNCHRONIZED) != 0;
    boolean isInitialiser = method.equals(type.initialiser);
    // The launcher calls these by reflection, so no instruction initialises the main class.
    boolean isEntry =
        classes.main().hasLazyInitialiser()
            && (method.methodName().equalsString("main")
                ? classes.main().isOrExtends(type)
                : method.methodName().equalsString(INIT_NAME) && classes.main().equals(type));
    if (!locks && !isInitialiser && !isEntry && !usesStatics(code)) {
      ClassRewriter.rewriteMember(out, method);
      return;
    }
    if (type.original.isInterface() && type.model.majorVersion() < ClassFile.JAVA_8_VERSION) {
      throw new NotShareable(type.original.getName() + " is too old to have a static method");
    }
    CodeTransform transform = new Body(code, locks, isEntry).andThen(new ClassRewriter());
    out.withMethod(
        isInitialiser ? RankStatics.INITIALISER : method.methodName().stringValue(),
        method.methodTypeSymbol(),
        isInitialiser
            ? ACC_PRIVATE | ACC_STATIC | ACC_SYNTHETIC
            : locks ? flags & ~ACC_SYNCHRONIZED : flags,
        copy -> {
          for (MethodElement element : method) {
            if (element instanceof CodeModel) {
              copy.transformCode(code, transform);
            } else if (!(element instanceof AccessFlags)) {
              copy.with(element);
            }
          }
        });
  }

  private boolean usesStatics(CodeModel code) {
    for (CodeElement element : code) {
      if (isOfMpi(element)
          || classes.needsCheck(type, initialisedBy(element))
          || (element instanceof FieldInstruction && initialisedBy(element) != null)) {
        return true;
      }
    }
    return false;
  }

  private static boolean isOfMpi(CodeElement element) {
    return (element instanceof FieldInstruction field
            && field.owner().name().equalsString(ProgramClasses.MPI))
        || (element instanceof InvokeInstruction call
            && call.owner().name().equalsString(ProgramClasses.MPI));
  }

  /** Returns the class of the program that the JVM would initialise for an instruction. */
  private @Nullable ProgramClass initialisedBy(CodeElement element) {
    if (element instanceof FieldInstruction field
        && (field.opcode() == Opcode.GETSTATIC || field.opcode() == Opcode.PUTSTATIC)) {
      return classes.ownerOfField(field.field());
    } else if (element instanceof InvokeInstruction call && call.opcode() == Opcode.INVOKESTATIC) {
      return classes.ownerOfMethod(call.method());
    }
    return element instanceof NewObjectInstruction made ? classes.named(made.className()) : null;
  }

  @Override
  public void atEnd(ClassBuilder out) {
    if (type.initialiser != null && type.canBeSent()) {
      out.withMethodBody(CLASS_INIT_NAME, MTD_void, ACC_STATIC, CodeBuilder::return_);
    }
    for (int i = 0; i < checks.size(); i++) {
      int index = checks.get(i).index;
      out.withMethodBody(
          CHECK + i,
          CHECK_TYPE,
          ACC_PRIVATE | ACC_STATIC | ACC_SYNTHETIC,
          code -> writeCheck(code, index));
    }
  }

  private static void writeCheck(CodeBuilder out, int index) {
    Label done = out.newLabel();
    out.aload(0).getfield(StaticsClass.BASE, "initialised", CD_boolean.arrayType());
    out.loadConstant(index).baload().ifne(done).aload(0).loadConstant(index);
    out.invokevirtual(StaticsClass.BASE, "initialise", MethodTypeDesc.of(CD_void, CD_int));
    out.labelBinding(done).return_();
    List<VerificationTypeInfo> locals = List.of(ObjectVerificationTypeInfo.of(StaticsClass.TYPE));
    out.with(StackMapTableAttribute.of(List.of(StackMapFrameInfo.of(done, locals, List.of()))));
  }

  /** Rewrites one method's code. */
  private final class Body implements CodeTransform {
    private final CodeAttribute code;
    private final boolean isEntry;
    private final boolean locks;

    /** The variable with the rank's statics. The next one has the lock, if the method takes one. */
    private final int slot;

    private @Nullable Label locked;

    Body(CodeAttribute code, boolean locks, boolean isEntry) {
      this.code = code;
      this.locks = locks;
      this.isEntry = isEntry;
      slot = code.maxLocals();
    }

    @Override
    public void atStart(CodeBuilder out) {
      out.invokestatic(StaticsClass.BASE, "current", MethodTypeDesc.of(StaticsClass.BASE));
      out.checkcast(StaticsClass.TYPE).astore(slot);
      // The message of a NullPointerException shows this name before that of a field.
      out.localVariable(slot, "static", StaticsClass.TYPE, out.newBoundLabel(), out.endLabel());
      if (isEntry) {
        check(out, classes.main());
      }
      if (locks) {
        out.aload(slot).loadConstant(type.index);
        out.invokevirtual(StaticsClass.BASE, "lockOf", MethodTypeDesc.of(CD_Object, CD_int));
        locked = out.dup().astore(slot + 1).monitorenter().newBoundLabel();
      }
    }

    @Override
    public void accept(CodeBuilder out, CodeElement element) {
      ProgramClass used = initialisedBy(element);
      // A stack map names a new object by the offset of its instruction, so that must come first.
      if (element instanceof NewObjectInstruction) {
        out.with(element);
      }
      if (used != null && classes.needsCheck(type, used)) {
        check(out, used);
      }
      if (element instanceof FieldInstruction field && (used != null || isOfMpi(field))) {
        access(out, field, used != null ? statics.field(used, field) : statics.mpiField(field));
      } else if (element instanceof InvokeInstruction call && isOfMpi(call)) {
        statics.callMpi(out.aload(slot), call);
      } else if (element instanceof ReturnInstruction && locks) {
        out.aload(slot + 1).monitorexit().with(element);
      } else if (!(element instanceof NewObjectInstruction)) {
        out.with(element);
      }
    }

    private void check(CodeBuilder out, ProgramClass used) {
      out.aload(slot);
      out.invokestatic(
          type.model.thisClass().asSymbol(),
          CHECK + checks.size(),
          CHECK_TYPE,
          type.original.isInterface());
      checks.add(used);
    }

    private void access(CodeBuilder out, FieldInstruction field, String name) {
      out.aload(slot);
      if (field.opcode() == Opcode.GETSTATIC) {
        out.getfield(StaticsClass.TYPE, name, field.typeSymbol());
      } else if (TypeKind.from(field.typeSymbol()).slotSize() == 1) {
        out.swap().putfield(StaticsClass.TYPE, name, field.typeSymbol());
      } else {
        out.dup_x2().pop().putfield(StaticsClass.TYPE, name, field.typeSymbol());
      }
    }

    @Override
    public void atEnd(CodeBuilder out) {
      List<StackMapFrameInfo> frames = new ArrayList<>();
      for (StackMapTableAttribute table : code.findAttributes(Attributes.stackMapTable())) {
        for (StackMapFrameInfo frame : table.entries()) {
          frames.add(StackMapFrameInfo.of(frame.target(), extend(frame.locals()), frame.stack()));
        }
      }
      if (locked != null) {
        Label thrown = out.newBoundLabel();
        out.aload(slot + 1).monitorexit().athrow().exceptionCatchAll(locked, thrown, thrown);
        frames.add(
            StackMapFrameInfo.of(
                thrown, extend(List.of()), List.of(ObjectVerificationTypeInfo.of(CD_Throwable))));
      }
      if (!frames.isEmpty()) {
        out.with(StackMapTableAttribute.of(frames));
      }
    }

    /** Returns a stack map frame's local variables with the new ones. */
    private List<VerificationTypeInfo> extend(List<VerificationTypeInfo> locals) {
      List<VerificationTypeInfo> all = new ArrayList<>(locals);
      int used = locals.size();
      for (VerificationTypeInfo local : locals) {
        boolean wide =
            local == SimpleVerificationTypeInfo.LONG || local == SimpleVerificationTypeInfo.DOUBLE;
        used += wide ? 1 : 0;
      }
      for (; used < slot; used++) {
        all.add(SimpleVerificationTypeInfo.TOP);
      }
      all.add(ObjectVerificationTypeInfo.of(StaticsClass.TYPE));
      if (locks) {
        all.add(ObjectVerificationTypeInfo.of(CD_Object));
      }
      return all;
    }
  }
}
