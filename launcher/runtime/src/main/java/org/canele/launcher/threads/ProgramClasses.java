package org.canele.launcher.threads;

import java.lang.classfile.ClassModel;
import java.lang.classfile.FieldModel;
import java.lang.classfile.MethodModel;
import java.lang.classfile.constantpool.ClassEntry;
import java.lang.classfile.constantpool.MemberRefEntry;
import java.lang.classfile.constantpool.MethodTypeEntry;
import java.lang.classfile.constantpool.NameAndTypeEntry;
import java.lang.classfile.constantpool.PoolEntry;
import java.lang.classfile.constantpool.Utf8Entry;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A main class and all the program's classes that it names, directly or through others. The classes
 * of the JDK and of Canele are not among them.
 */
final class ProgramClasses {
  /** The class that each rank must still have for itself, because bundles may use its fields. */
  static final String MPI = "mpi/MPI";

  /** All classes are rewritten before the program starts, and this bounds the time for that. */
  private static final int MAX_BYTES = 512 * 1024;

  /** The classes by their indices. */
  final List<ProgramClass> all = new ArrayList<>();

  private final RankClasses source;
  private final Map<String, @Nullable ProgramClass> byName = new HashMap<>();
  private int bytes;

  /**
   * Finds the classes.
   *
   * @throws NotShareable if one is missing, or refers to something that needs a copy for each rank
   */
  ProgramClasses(RankClasses source, String mainClass) {
    this.source = source;
    if (add(mainClass.replace('.', '/')) == null) {
      throw new NotShareable(mainClass + " is not a class of the program");
    }
    for (int next = 0; next < all.size(); next++) {
      addThoseNamedBy(all.get(next));
    }
  }

  ProgramClass main() {
    return all.getFirst();
  }

  @Nullable ProgramClass named(ClassEntry type) {
    return byName.get(type.asInternalName());
  }

  /** Returns the class that has a field, if each rank has its own value of that field. */
  @Nullable ProgramClass ownerOfField(MemberRefEntry reference) {
    ProgramClass named = named(reference.owner());
    ProgramClass owner = named == null ? null : named.ownerOfField(reference);
    FieldModel field = owner == null ? null : owner.field(reference);
    return owner != null && field != null && owner.isOfEachRank(field) ? owner : null;
  }

  /** Returns the class that has a method or a constructor, if it is the program's. */
  @Nullable ProgramClass ownerOfMethod(MemberRefEntry reference) {
    ProgramClass named = named(reference.owner());
    return named == null ? null : named.ownerOfMethod(reference);
  }

  /** Tells whether code in {@code user} must check that its rank has initialised {@code used}. */
  boolean needsCheck(ProgramClass user, @Nullable ProgramClass used) {
    return used != null
        && !user.isOrExtends(used)
        && !main().isOrExtends(used)
        && used.hasLazyInitialiser();
  }

  private void addThoseNamedBy(ProgramClass type) {
    ClassModel model = type.model;
    for (PoolEntry entry : model.constantPool()) {
      if (entry instanceof MemberRefEntry member) {
        SharingRules.checkUse(member, isOwn(member.owner()));
      } else if (entry instanceof ClassEntry named) {
        isOwn(named);
      } else if (entry instanceof NameAndTypeEntry member) {
        addThoseIn(member.type());
      } else if (entry instanceof MethodTypeEntry signature) {
        addThoseIn(signature.descriptor());
      }
    }
    for (FieldModel field : model.fields()) {
      addThoseIn(field.fieldType());
    }
    for (MethodModel method : model.methods()) {
      addThoseIn(method.methodType());
    }
    List<ClassEntry> supertypes = new ArrayList<>(model.interfaces());
    supertypes.add(model.superclass().orElseThrow());
    for (ClassEntry supertype : supertypes) {
      ProgramClass own = named(supertype);
      if (own != null) {
        type.supertypes.add(own);
      } else {
        SharingRules.checkClass(supertype.asInternalName());
      }
    }
  }

  /** Adds a class or an array's element class if it is the program's, and tells whether it is. */
  private boolean isOwn(ClassEntry type) {
    if (type.asInternalName().startsWith("[")) {
      addThoseIn(type.name());
      return true;
    }
    return add(type.asInternalName()) != null;
  }

  private void addThoseIn(Utf8Entry descriptor) {
    String text = descriptor.stringValue();
    for (int start = text.indexOf('L'); start >= 0; ) {
      int end = text.indexOf(';', start);
      add(text.substring(start + 1, end));
      start = text.indexOf('L', end);
    }
  }

  private @Nullable ProgramClass add(String name) {
    // Only the JDK may define a class under java/, and loading one just to learn that takes time.
    if (byName.containsKey(name) || name.startsWith("java/") || name.equals(MPI)) {
      return byName.get(name);
    }
    ProgramClass added = null;
    try {
      Class<?> original = source.source.loadClass(name.replace('/', '.'));
      byte[] file = source.fileOf(original);
      if (file != null) {
        bytes += file.length;
        added = new ProgramClass(all.size(), original, ClassRewriter.FILES.parse(file));
        all.add(added);
      }
    } catch (ClassNotFoundException | LinkageError unusable) {
      throw new NotShareable("it names " + name + ", which cannot be loaded");
    }
    if (bytes > MAX_BYTES) {
      throw new NotShareable("it has more than " + MAX_BYTES + " bytes of classes");
    }
    byName.put(name, added);
    return added;
  }
}
