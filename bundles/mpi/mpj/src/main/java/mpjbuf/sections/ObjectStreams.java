package mpjbuf.sections;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.ObjectInputFilter;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.io.ObjectStreamClass;
import java.util.Objects;
import mpjbuf.DynamicBufferException;
import org.jspecify.annotations.Nullable;

/** Java's serialization, under the {@link ObjectRules}. */
final class ObjectStreams {
  private static final String TOO_DEEP =
      "the objects are nested too deeply for the thread's stack; see -J-Xss";

  private ObjectStreams() {}

  static void write(@Nullable Object[] objects, Tape tape) throws DynamicBufferException {
    ObjectRules rules = ObjectRules.now();
    try (ObjectOutputStream out =
        new ObjectOutputStream(tape.appender(rules.mostBytes(), rules.tooLarge()))) {
      for (Object object : objects) {
        out.writeObject(object);
      }
    } catch (IOException | RuntimeException failure) {
      throw new DynamicBufferException("cannot serialize: " + failure, failure);
    } catch (StackOverflowError deep) {
      throw new DynamicBufferException(TOO_DEEP, null);
    }
  }

  static @Nullable Object[] read(ByteArrayInputStream bytes, int count)
      throws DynamicBufferException {
    ObjectRules rules = ObjectRules.now();
    if (bytes.available() > rules.mostBytes()) {
      throw new DynamicBufferException(rules.tooLarge(), null);
    }
    Guard guard = new Guard(rules);
    try (ObjectInputStream in = new Reader(bytes)) {
      guard.watch(in);
      @Nullable Object[] objects = new Object[count];
      for (int i = 0; i < count; i++) {
        objects[i] = in.readObject();
      }
      return objects;
    } catch (IOException | ClassNotFoundException | RuntimeException failure) {
      throw new DynamicBufferException(
          Objects.requireNonNullElse(guard.refusal, "cannot deserialize: " + failure), failure);
    } catch (StackOverflowError deep) {
      throw new DynamicBufferException(TOO_DEEP, null);
    }
  }

  /** The filter of one stream. It keeps the reason for a refusal, which the JDK does not give. */
  private static final class Guard implements ObjectInputFilter {
    private final ObjectRules rules;
    private @Nullable ObjectInputFilter others;
    private @Nullable String refusal;

    Guard(ObjectRules rules) {
      this.rules = rules;
    }

    /** A stream's own filter replaces that of {@code jdk.serialFilter}, so this asks that too. */
    void watch(ObjectInputStream in) {
      others = ObjectRules.both(rules.filter(), in.getObjectInputFilter());
      in.setObjectInputFilter(this);
    }

    @Override
    public Status checkInput(FilterInfo info) {
      if (info.depth() > rules.mostDepth()) {
        return refuse(
            "the objects are nested deeper than the %s levels that %s allows"
                .formatted(rules.mostDepth(), ObjectRules.DEPTH));
      }
      // An array is made before its elements are read.
      if (info.arrayLength() > rules.mostBytes()) {
        return refuse(rules.tooLarge());
      }
      Status verdict = others == null ? Status.UNDECIDED : others.checkInput(info);
      if (verdict != Status.REJECTED) {
        return verdict;
      }
      Class<?> type = info.serialClass();
      return refuse(
          "the deserialization filter rejects "
              + (type == null ? "the objects" : type.getTypeName()));
    }

    private Status refuse(String reason) {
      refusal = reason;
      return Status.REJECTED;
    }
  }

  /** In a container the program's classes are not those that this bundle sees. */
  private static final class Reader extends ObjectInputStream {
    Reader(InputStream in) throws IOException {
      super(in);
    }

    @Override
    protected Class<?> resolveClass(ObjectStreamClass type)
        throws IOException, ClassNotFoundException {
      try {
        return Class.forName(type.getName(), false, Thread.currentThread().getContextClassLoader());
      } catch (ClassNotFoundException primitiveOrOurs) {
        return super.resolveClass(type);
      }
    }
  }
}
