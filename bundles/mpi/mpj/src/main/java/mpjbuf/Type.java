package mpjbuf;

import java.util.List;

/** What the elements of a section are. A dynamic type is stored just as its plain twin is. */
public enum Type {
  BYTE(0, 1),
  CHAR(1, 2),
  SHORT(2, 2),
  BOOLEAN(3, 1),
  INT(4, 4),
  LONG(5, 8),
  FLOAT(6, 4),
  DOUBLE(7, 8),
  OBJECT(8, 0),
  BYTE_DYNAMIC(9, 1),
  CHAR_DYNAMIC(10, 2),
  SHORT_DYNAMIC(11, 2),
  BOOLEAN_DYNAMIC(12, 1),
  INT_DYNAMIC(13, 4),
  LONG_DYNAMIC(14, 8),
  FLOAT_DYNAMIC(15, 4),
  DOUBLE_DYNAMIC(16, 8),
  UNDEFINED(17, 0);

  private static final List<Type> BY_CODE = List.of(values());

  private final int code;
  private final int bytes;

  Type(int code, int bytes) {
    this.code = code;
    this.bytes = bytes;
  }

  /** Returns the number that stands for it in a section's header. */
  public int getCode() {
    return code;
  }

  /** Returns the type that has a code, or {@link #UNDEFINED}. */
  public static Type getType(int code) {
    return code >= 0 && code < BY_CODE.size() ? BY_CODE.get(code) : UNDEFINED;
  }

  int bytes() {
    return bytes;
  }

  Type plain() {
    return bytes > 0 ? getType(code % BYTE_DYNAMIC.code) : this;
  }
}
