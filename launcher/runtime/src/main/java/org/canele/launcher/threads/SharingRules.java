package org.canele.launcher.threads;

import static java.lang.classfile.ClassFile.ACC_ABSTRACT;
import static java.lang.classfile.ClassFile.ACC_ENUM;
import static java.lang.classfile.ClassFile.ACC_FINAL;
import static java.lang.classfile.ClassFile.ACC_NATIVE;
import static java.lang.classfile.ClassFile.ACC_STATIC;
import static java.lang.classfile.ClassFile.ACC_SYNCHRONIZED;
import static java.lang.classfile.ClassFile.ACC_SYNTHETIC;

import java.lang.classfile.Attributes;
import java.lang.classfile.CodeElement;
import java.lang.classfile.FieldModel;
import java.lang.classfile.MethodModel;
import java.lang.classfile.Opcode;
import java.lang.classfile.constantpool.ClassEntry;
import java.lang.classfile.constantpool.MemberRefEntry;
import java.lang.classfile.constantpool.MethodHandleEntry;
import java.lang.classfile.constantpool.PoolEntry;
import java.lang.classfile.instruction.ConstantInstruction.LoadConstantInstruction;
import java.lang.classfile.instruction.FieldInstruction;
import java.lang.classfile.instruction.InvokeDynamicInstruction;
import java.lang.classfile.instruction.InvokeInstruction;
import java.lang.classfile.instruction.MonitorInstruction;
import java.lang.invoke.MethodHandleInfo;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Refuses the programs that could tell shared classes from a copy for each rank. Those are the ones
 * that reach a static field or initialise a class other than by an instruction, that run code on a
 * thread of no rank, or that lock or change an object which all ranks would have in common. The
 * JDK's packages are refused unless they are listed here. One rule, on computed constants, is for
 * speed alone.
 */
final class SharingRules {
  private static final Set<String> PACKAGES =
      Set.of(
          "java/io",
          "java/lang",
          "java/lang/runtime",
          "java/math",
          "java/nio",
          "java/nio/channels",
          "java/nio/charset",
          "java/nio/file",
          "java/nio/file/attribute",
          "java/text",
          "java/time",
          "java/time/format",
          "java/time/temporal",
          "java/util",
          "java/util/concurrent/atomic",
          "java/util/concurrent/locks",
          "java/util/function",
          "java/util/random",
          "java/util/regex",
          "java/util/stream",
          "java/util/zip",
          "mpi",
          "mpjbuf");

  /** What is allowed of the other packages, and of {@code Class}. */
  private static final List<String> ALLOWED =
      List.of(
          "org/canele/",
          "java/net/InetAddress.",
          "java/security/MessageDigest.",
          "java/util/concurrent/ThreadLocalRandom.",
          "java/util/concurrent/TimeoutException.",
          "java/util/concurrent/TimeUnit.",
          "java/lang/invoke/LambdaMetafactory.metafactory",
          "java/lang/invoke/StringConcatFactory.",
          "java/lang/Class.desiredAssertionStatus",
          "java/lang/Class.getName",
          "java/lang/Class.getSimpleName");

  /** What is refused of {@link #PACKAGES}. */
  private static final List<String> REFUSED =
      List.of(
          "java/io/ObjectInputStream.<init>",
          "java/io/ObjectOutputStream.<init>",
          "java/io/ObjectStreamClass.",
          "java/lang/Class.",
          "java/lang/ClassLoader.",
          "java/lang/ClassValue.",
          "java/lang/Module",
          "java/lang/Package.",
          "java/lang/Runtime.load",
          "java/lang/StackWalker",
          "java/lang/System.load",
          "java/lang/Thread$Builder",
          "java/lang/Thread.<init>",
          "java/lang/Thread.start",
          "java/nio/channels/Asynchronous",
          "java/util/ListResourceBundle.",
          "java/util/ResourceBundle",
          "java/util/ServiceLoader",
          "java/util/Timer",
          "java/util/stream/Gatherers.",
          "java/util/stream/StreamSupport.",
          "mpi/MPI.<init>");

  private static final Set<String> SERIAL_FIELDS =
      Set.of("serialPersistentFields", "serialVersionUID");
  private static final Set<String> MONITOR_METHODS =
      Set.of("wait", "notify", "notifyAll", "holdsLock");

  private final ProgramClasses classes;

  /** A class that uses the monitor of an object which it may not have made. */
  private @Nullable ProgramClass locker;

  /**
   * Whether the program can get an object of which all ranks have the same: a {@code Class}, an
   * enum's constant, or a lambda that captures nothing. Each enum names its {@code Class}.
   */
  private boolean hasCommonObjects;

  private SharingRules(ProgramClasses classes) {
    this.classes = classes;
  }

  /**
   * Checks a reference to a field or method.
   *
   * @param throughOwn whether it names one of the program's classes, which may inherit the member
   */
  static void checkUse(MemberRefEntry member, boolean throughOwn) {
    String name = member.name().stringValue();
    String key = member.owner().asInternalName() + "." + name;
    if (throughOwn ? name.equals("parallelStream") : name.startsWith("parallel") || !allows(key)) {
      throw new NotShareable("it uses " + key);
    }
  }

  /** Checks a supertype that is not the program's. */
  static void checkClass(String name) {
    if (!allows(name + ".")) {
      throw new NotShareable("it extends " + name);
    }
  }

  private static boolean allows(String key) {
    return startsWithAny(key, ALLOWED)
        || (PACKAGES.contains(key.substring(0, Math.max(0, key.lastIndexOf('/'))))
            && !startsWithAny(key, REFUSED));
  }

  private static boolean startsWithAny(String key, List<String> prefixes) {
    for (String prefix : prefixes) {
      if (key.startsWith(prefix)) {
        return true;
      }
    }
    return false;
  }

  /** Makes the checks that need all of the program's classes. */
  static void check(ProgramClasses classes) {
    SharingRules rules = new SharingRules(classes);
    classes.all.forEach(rules::check);
    if (rules.locker != null) {
      require(
          !rules.hasCommonObjects,
          rules.locker,
          "may lock a Class, an enum's constant or a lambda");
    }
  }

  private void check(ProgramClass type) {
    // A received object is made by no instruction that could initialise its class.
    require(
        !type.hasLazyInitialiser() || !type.canBeSent() || classes.main().isOrExtends(type),
        type,
        "is a record or serializable, and has a static initialiser");
    for (PoolEntry entry : type.model.constantPool()) {
      if (entry instanceof MethodHandleEntry handle) {
        require(
            isPlain(type, handle),
            type,
            "has a method reference to MPI or to a class with a static initialiser");
      }
    }
    for (FieldModel field : type.model.fields()) {
      check(type, field);
    }
    for (MethodModel method : type.model.methods()) {
      check(type, method);
    }
  }

  private static void check(ProgramClass type, FieldModel field) {
    int flags = field.flags().flagsMask();
    boolean constant = field.findAttribute(Attributes.constantValue()).isPresent();
    require(!constant || (flags & ACC_FINAL) != 0, type, "has a variable with a constant value");
    require(
        !type.isOfEachRank(field) || !SERIAL_FIELDS.contains(field.fieldName().stringValue()),
        type,
        "has a static field that serialization reads");
    // The JIT divides by a constant in half the time, and this one would no longer be a constant.
    require(
        !type.isOfEachRank(field)
            || (flags & ACC_FINAL) == 0
            || !(field.fieldType().equalsString("I") || field.fieldType().equalsString("J")),
        type,
        "computes a static final int or long");
    require(!type.isEnum() || constant || isImmutable(field), type, "is an enum with state");
  }

  private boolean isPlain(ProgramClass user, MethodHandleEntry handle) {
    MemberRefEntry member = handle.reference();
    int kind = handle.kind();
    return kind != MethodHandleInfo.REF_getStatic
        && kind != MethodHandleInfo.REF_putStatic
        && !member.owner().name().equalsString(ProgramClasses.MPI)
        && !((kind == MethodHandleInfo.REF_invokeStatic
                || kind == MethodHandleInfo.REF_newInvokeSpecial)
            && classes.needsCheck(user, classes.ownerOfMethod(member)));
  }

  private static boolean isImmutable(FieldModel ofEnum) {
    int flags = ofEnum.flags().flagsMask();
    String type = ofEnum.fieldType().stringValue();
    return (flags & ACC_FINAL) != 0
        && ((flags & (ACC_ENUM | ACC_SYNTHETIC)) != 0
            || type.length() == 1
            || type.equals("Ljava/lang/String;"));
  }

  private void check(ProgramClass type, MethodModel method) {
    int flags = method.flags().flagsMask();
    String name = method.methodName().stringValue();
    require((flags & ACC_NATIVE) == 0, type, "has a native method");
    require(!name.equals("finalize"), type, "has a finalizer");
    // A lambda is made by no instruction that could initialise its interface.
    require(
        !type.original.isInterface()
            || !type.hasLazyInitialiser()
            || (flags & (ACC_STATIC | ACC_ABSTRACT)) != 0,
        type,
        "has a default method and a static initialiser");
    if ((flags & ACC_SYNCHRONIZED) != 0) {
      locker = type.isEnum() ? type : locker;
      // Rewriting removes that modifier, and so would change the default serial version.
      require(
          (flags & ACC_STATIC) == 0 || !type.canBeSent(),
          type,
          "is serializable and has a static synchronized method");
    }
    boolean makesConstants = type.isEnum() && (name.startsWith("<") || name.equals("$values"));
    if (method.code().isPresent()) {
      for (CodeElement element : method.code().get()) {
        note(type, element);
        require(!makesConstants || isSameOnAllRanks(type, element), type, "is an enum with state");
      }
    }
  }

  private void note(ProgramClass type, CodeElement element) {
    if (element instanceof MonitorInstruction) {
      locker = type;
    } else if (element instanceof InvokeDynamicInstruction site) {
      hasCommonObjects |= site.type().stringValue().startsWith("()");
    } else if (element instanceof InvokeInstruction call) {
      locker = MONITOR_METHODS.contains(call.name().stringValue()) ? type : locker;
      hasCommonObjects |= call.name().equalsString("getClass");
    } else if (element instanceof LoadConstantInstruction load
        && load.constantEntry() instanceof ClassEntry literal) {
      require(!literal.name().equalsString(ProgramClasses.MPI), type, "uses MPI.class");
      hasCommonObjects = true;
    }
  }

  /** Tells whether an instruction that makes an enum's constants uses nothing outside the enum. */
  private boolean isSameOnAllRanks(ProgramClass type, CodeElement element) {
    if (element instanceof InvokeInstruction call) {
      ProgramClass owner = classes.named(call.owner());
      return call.name().equalsString("$values")
          || (call.name().equalsString("<init>")
              && (owner != null
                  ? owner.isEnum()
                  : call.owner().name().equalsString("java/lang/Enum")));
    } else if (element instanceof FieldInstruction field) {
      return field.opcode() == Opcode.PUTFIELD || type.equals(classes.named(field.owner()));
    }
    return !(element instanceof InvokeDynamicInstruction);
  }

  private static void require(boolean condition, ProgramClass type, String otherwise) {
    if (!condition) {
      throw new NotShareable(type.original.getName() + " " + otherwise);
    }
  }
}
