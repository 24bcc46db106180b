package org.canele.launcher.threads;

import static java.lang.classfile.ClassFile.ACC_PRIVATE;
import static java.lang.classfile.ClassFile.ACC_STATIC;
import static java.lang.classfile.ClassFile.ACC_SYNCHRONIZED;
import static java.lang.classfile.ClassFile.ACC_SYNTHETIC;
import static java.lang.constant.ConstantDescs.CD_Object;
import static java.lang.constant.ConstantDescs.CD_Throwable;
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

  private final ProgramClass type;
  private final ProgramClasses classes;
  private final StaticsUsers users;
  private final StaticsClass statics;

  StaticsRewriter(
      ProgramClass type, ProgramClasses classes, StaticsUsers users, StaticsClass statics) {
    this.users = users;
    this.type = type;
    this.classes = classes;
    this.statics = statics;
  }

  /**
   * Returns the new class file.
   *
   * @throws NotShareable if a method would become too long, or the file is too old
   */
  byte[] rewrite() {
    String tooLong = type.original.getName() + " has a method that is too long";
    byte[] file;
    try {
      file = ClassRewriter.FILES.transformClass(type.model, this);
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
    boolean locks = locksClass(method);
    boolean isInitialiser = method.equals(type.initialiser);
    // The launcher calls these by reflection, so no instruction initialises the main class.
    boolean isEntry =
        classes.main().hasLazyInitialiser()
            && (method.methodName().equalsString("main")
                ? classes.main().isOrExtends(type)
                : method.methodName().equalsString(INIT_NAME) && classes.main().equals(type));
    if (!locks && !isInitialiser && !isEntry && !users.contains(method)) {
      ClassRewriter.rewriteMember(out, method);
      return;
    }
    if (type.original.isInterface() && type.model.majorVersion() < ClassFile.JAVA_8_VERSION) {
      throw new NotShareable(type.original.getName() + " is too old to have a static method");
    }
    CodeTransform transform = new Body(code, locks, isEntry, false).andThen(new ClassRewriter());
    out.withMethod(
        isInitialiser ? RankStatics.INITIALISER : method.methodName().stringValue(),
        method.methodTypeSymbol(),
        isInitialiser ? ACC_PRIVATE | ACC_STATIC | ACC_SYNTHETIC : newFlags(method),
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

  private static boolean locksClass(MethodModel method) {
    int flags = method.flags().flagsMask();
    return (flags & ACC_STATIC) != 0 && (flags & ACC_SYNCHRONIZED) != 0;
  }

  private static int newFlags(MethodModel method) {
    return method.flags().flagsMask() & ~(locksClass(method) ? ACC_SYNCHRONIZED : 0);
  }

  /** Adds a copy of a method that takes the rank's statics as a parameter. */
  private void addTwin(ClassBuilder out, MethodModel method) {
    CodeAttribute code = (CodeAttribute) method.code().orElseThrow();
    CodeTransform transform =
        new Body(code, locksClass(method), false, true).andThen(new ClassRewriter());
    out.withMethod(
        method.methodName().stringValue(),
        StaticsClass.withInstance(method.methodTypeSymbol()),
        newFlags(method) | ACC_SYNTHETIC,
        twin -> twin.transformCode(code, transform));
  }

  @Override
  public void atEnd(ClassBuilder out) {
    for (MethodModel method : type.model.methods()) {
      if (users.hasTwin(method)) {
        addTwin(out, method);
      }
    }
    if (type.initialiser != null && type.canBeSent()) {
      out.withMethodBody(CLASS_INIT_NAME, MTD_void, ACC_STATIC, CodeBuilder::return_);
    }
  }

  /** Rewrites one method's code. */
  private final class Body implements CodeTransform {
    private final CodeAttribute code;
    private final boolean isEntry;
    private final boolean isTwin;
    private final boolean locks;

    /** The variable with the rank's statics. The next one has the lock, if the method takes one. */
    private final int slot;

    private @Nullable Label locked;

    Body(CodeAttribute code, boolean locks, boolean isEntry, boolean isTwin) {
      this.isTwin = isTwin;
      this.code = code;
      this.locks = locks;
      this.isEntry = isEntry;
      slot = code.maxLocals();
    }

    @Override
    public void atStart(CodeBuilder out) {
      if (isTwin) {
        // The code may use the parameter's variable for something else.
        out.aload(
            out.parameterSlot(code.parent().orElseThrow().methodTypeSymbol().parameterCount()));
      } else {
        out.invokestatic(StaticsClass.BASE, "current", MethodTypeDesc.of(StaticsClass.BASE));
        out.checkcast(StaticsClass.TYPE);
      }
      out.astore(slot);
      // The message of a NullPointerException shows this name before that of a field.
      out.localVariable(slot, "static", StaticsClass.TYPE, out.newBoundLabel(), out.endLabel());
      if (isEntry) {
        out.aload(slot).loadConstant(classes.main().index);
        out.invokevirtual(StaticsClass.BASE, "initialise", MethodTypeDesc.of(CD_void, CD_int));
      }
      if (locks) {
        out.aload(slot).loadConstant(type.index);
        out.invokevirtual(StaticsClass.BASE, "lockOf", MethodTypeDesc.of(CD_Object, CD_int));
        locked = out.dup().astore(slot + 1).monitorenter().newBoundLabel();
      }
    }

    @Override
    public void accept(CodeBuilder out, CodeElement element) {
      ProgramClass used = users.initialisedBy(element);
      // A stack map names a new object by the offset of its instruction, so that must come first.
      if (element instanceof NewObjectInstruction) {
        out.with(element);
      }
      if (used != null && classes.needsCheck(type, used)) {
        statics.check(out.aload(slot), used);
      }
      if (element instanceof FieldInstruction field
          && (used != null || StaticsUsers.isOfMpi(field))) {
        access(out, field, used != null ? statics.field(used, field) : statics.mpiField(field));
      } else if (element instanceof InvokeInstruction call && StaticsUsers.isOfMpi(call)) {
        statics.callMpi(out.aload(slot), call);
      } else if (element instanceof InvokeInstruction call && users.callsTwin(call)) {
        MethodTypeDesc signature = StaticsClass.withInstance(call.typeSymbol());
        out.aload(slot)
            .invoke(
                call.opcode(),
                call.owner().asSymbol(),
                call.name().stringValue(),
                signature,
                call.isInterface());
      } else if (element instanceof ReturnInstruction && locks) {
        out.aload(slot + 1).monitorexit().with(element);
      } else if (!(element instanceof NewObjectInstruction)) {
        out.with(element);
      }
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
