package org.canele.launcher.threads;

import static java.lang.constant.ConstantDescs.CD_String;
import static java.lang.constant.ConstantDescs.CD_void;

import java.lang.classfile.Attributes;
import java.lang.classfile.ClassBuilder;
import java.lang.classfile.ClassElement;
import java.lang.classfile.ClassFile;
import java.lang.classfile.ClassModel;
import java.lang.classfile.CodeBuilder;
import java.lang.classfile.CodeElement;
import java.lang.classfile.CodeModel;
import java.lang.classfile.CodeTransform;
import java.lang.classfile.MethodModel;
import java.lang.classfile.MethodTransform;
import java.lang.classfile.Opcode;
import java.lang.classfile.attribute.StackMapTableAttribute;
import java.lang.classfile.constantpool.ConstantPoolBuilder;
import java.lang.classfile.constantpool.LoadableConstantEntry;
import java.lang.classfile.constantpool.MemberRefEntry;
import java.lang.classfile.constantpool.MethodHandleEntry;
import java.lang.classfile.constantpool.PoolEntry;
import java.lang.classfile.instruction.FieldInstruction;
import java.lang.classfile.instruction.InvokeDynamicInstruction;
import java.lang.classfile.instruction.InvokeInstruction;
import java.lang.classfile.instruction.NewObjectInstruction;
import java.lang.constant.ClassDesc;
import java.lang.constant.DirectMethodHandleDesc;
import java.lang.constant.MethodHandleDesc;
import java.lang.constant.MethodTypeDesc;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;

/**
 * Rewrites a class so that its uses of process-wide JDK state, such as {@code System.exit} and
 * {@code System.out}, go to {@link RankSystem}. The JDK has no hook for any of them. Calls through
 * reflection are not redirected.
 */
final class ClassRewriter implements CodeTransform {
  /**
   * Computing new stack maps would load every class that the code names, so a transform copies the
   * old ones. They would not describe the branches that a widened jump adds.
   */
  static final ClassFile FILES =
      ClassFile.of(
          ClassFile.StackMapsOption.DROP_STACK_MAPS,
          ClassFile.ShortJumpsOption.FAIL_ON_SHORT_JUMPS);

  private static final ClassDesc TARGET = ClassDesc.of(RankSystem.class.getName());
  private static final ClassDesc THREAD = ClassDesc.of("java.lang.Thread");
  private static final String NEW_THREAD = "java/lang/Thread.<init>";

  private static final Set<String> REPLACED =
      Set.of(
          "java/lang/System.exit",
          "java/lang/System.in",
          "java/lang/System.out",
          "java/lang/System.err",
          "java/lang/System.setIn",
          "java/lang/System.setOut",
          "java/lang/System.setErr",
          "java/lang/System.getenv",
          "java/lang/System.getProperties",
          "java/lang/System.setProperties",
          "java/lang/IO.readln",
          "java/lang/Runtime.exit",
          "java/lang/Runtime.halt",
          "java/lang/Runtime.addShutdownHook",
          "java/lang/Runtime.removeShutdownHook",
          "java/lang/Thread.ofPlatform",
          "java/lang/Thread.getDefaultUncaughtExceptionHandler",
          "java/lang/Thread.setDefaultUncaughtExceptionHandler",
          "java/lang/ClassLoader.getSystemClassLoader");

  /**
   * The methods that load native libraries. They depend on their caller's class loader, so the
   * calls stay in place and only get a check before them.
   */
  private static final Set<String> LOADING =
      Set.of(
          "java/lang/System.load",
          "java/lang/System.loadLibrary",
          "java/lang/Runtime.load",
          "java/lang/Runtime.loadLibrary");

  /** The number of {@code new Thread} instructions whose constructor call has not been seen yet. */
  private int unmadeThreads;

  /** Returns the class file, which is changed if it uses a member that passes the test. */
  static byte[] rewrite(byte[] bytes, Predicate<String> triggers) {
    ClassModel type = FILES.parse(bytes);
    for (PoolEntry entry : type.constantPool()) {
      if (entry instanceof MemberRefEntry member && triggers.test(key(member))) {
        return FILES.transformClass(type, ClassRewriter::rewriteMember);
      }
    }
    return bytes;
  }

  static boolean isExit(String key) {
    return REPLACED.contains(key) && (key.endsWith(".exit") || key.endsWith(".halt"));
  }

  static boolean needsRewriting(String key) {
    return REPLACED.contains(key) || LOADING.contains(key) || key.equals(NEW_THREAD);
  }

  private static String key(MemberRefEntry member) {
    return member.owner().asInternalName() + "." + member.name().stringValue();
  }

  /**
   * Adds a member to a class. A method that needs no change is copied as it is, which is quicker.
   */
  static void rewriteMember(ClassBuilder type, ClassElement member) {
    if (member instanceof MethodModel method
        && method.code().isPresent()
        && mayChange(method.code().get())) {
      CodeModel code = method.code().get();
      CodeTransform frames = CodeTransform.endHandler(out -> copyStackMap(code, out));
      type.transformMethod(
          method, MethodTransform.transformingCode(new ClassRewriter().andThen(frames)));
    } else {
      type.with(member);
    }
  }

  private static boolean mayChange(CodeModel code) {
    for (CodeElement element : code) {
      if ((element instanceof InvokeDynamicInstruction site && hasRewrittenReference(site))
          || (element instanceof FieldInstruction field && isRewritten(field.field()))
          || (element instanceof InvokeInstruction call && isRewritten(call.method()))) {
        return true;
      }
    }
    return false;
  }

  private static boolean hasRewrittenReference(InvokeDynamicInstruction site) {
    for (LoadableConstantEntry argument : site.invokedynamic().bootstrap().arguments()) {
      if (argument instanceof MethodHandleEntry handle && isRewritten(handle.reference())) {
        return true;
      }
    }
    return false;
  }

  private static boolean isRewritten(MemberRefEntry member) {
    return member.owner().asInternalName().startsWith("java/lang/") && needsRewriting(key(member));
  }

  @Override
  public void accept(CodeBuilder out, CodeElement element) {
    if (element instanceof FieldInstruction field && REPLACED.contains(key(field.field()))) {
      out.invokestatic(TARGET, field.name().stringValue(), MethodTypeDesc.of(field.typeSymbol()));
    } else if (element instanceof InvokeInstruction call) {
      rewriteCall(out, call);
    } else if (element instanceof InvokeDynamicInstruction site) {
      rewriteReferences(out, site);
    } else {
      if (element instanceof NewObjectInstruction object && object.className().matches(THREAD)) {
        unmadeThreads++;
      }
      out.with(element);
    }
  }

  private void rewriteCall(CodeBuilder out, InvokeInstruction call) {
    String key = key(call.method());
    if (REPLACED.contains(key)) {
      MethodTypeDesc type = call.typeSymbol();
      out.invokestatic(
          TARGET,
          call.name().stringValue(),
          call.opcode() == Opcode.INVOKESTATIC
              ? type
              : type.insertParameterTypes(0, call.owner().asSymbol()));
    } else if (LOADING.contains(key)) {
      out.dup().invokestatic(TARGET, "loading", MethodTypeDesc.of(CD_void, CD_String)).with(call);
    } else if (key.equals(NEW_THREAD)) {
      out.with(call);
      if (unmadeThreads > 0) {
        unmadeThreads--;
        out.dup();
      } else {
        // This is the call of super in a subclass's constructor.
        out.aload(0);
      }
      out.invokestatic(TARGET, "made", MethodTypeDesc.of(CD_void, THREAD));
    } else {
      out.with(call);
    }
  }

  /** A method reference, such as {@code System::exit}, is an argument of its call site. */
  private static void rewriteReferences(CodeBuilder out, InvokeDynamicInstruction site) {
    List<LoadableConstantEntry> arguments =
        new ArrayList<>(site.invokedynamic().bootstrap().arguments());
    ConstantPoolBuilder pool = out.constantPool();
    arguments.replaceAll(
        each -> each instanceof MethodHandleEntry handle ? replacement(pool, handle) : each);
    out.invokedynamic(
        pool.invokeDynamicEntry(
            pool.bsmEntry(site.invokedynamic().bootstrap().bootstrapMethod(), arguments),
            site.invokedynamic().nameAndType()));
  }

  private static MethodHandleEntry replacement(ConstantPoolBuilder pool, MethodHandleEntry handle) {
    MemberRefEntry member = handle.reference();
    boolean isFactory =
        key(member).equals(NEW_THREAD) && member.type().equalsString("(Ljava/lang/Runnable;)V");
    if (!isFactory && !REPLACED.contains(key(member))) {
      return handle;
    }
    return pool.methodHandleEntry(
        MethodHandleDesc.ofMethod(
            DirectMethodHandleDesc.Kind.STATIC,
            TARGET,
            isFactory ? "newThread" : member.name().stringValue(),
            handle.asSymbol().invocationType()));
  }

  private static void copyStackMap(CodeModel code, CodeBuilder out) {
    // A copy of the stack map is written from its labels. The original would keep its old offsets.
    code.findAttribute(Attributes.stackMapTable())
        .ifPresent(frames -> out.with(StackMapTableAttribute.of(frames.entries())));
  }
}
