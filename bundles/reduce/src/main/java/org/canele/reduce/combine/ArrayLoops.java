package org.canele.reduce.combine;

import org.canele.reduce.Operator;

/**
 * The loops of {@link Lanes}. Each is written out, because the compiler makes vector code only from
 * a loop that has one type and one operation.
 */
final class ArrayLoops {
  private ArrayLoops() {}

  static void combine(Operator operator, byte[] left, byte[] right, int count) {
    switch (operator) {
      case SUM -> {
        for (int i = 0; i < count; i++) {
          right[i] = (byte) (left[i] + right[i]);
        }
      }
      case PRODUCT -> {
        for (int i = 0; i < count; i++) {
          right[i] = (byte) (left[i] * right[i]);
        }
      }
      case MIN -> {
        for (int i = 0; i < count; i++) {
          right[i] = (byte) Math.min(left[i], right[i]);
        }
      }
      case MAX -> {
        for (int i = 0; i < count; i++) {
          right[i] = (byte) Math.max(left[i], right[i]);
        }
      }
      case BIT_AND, LOGICAL_AND -> {
        for (int i = 0; i < count; i++) {
          right[i] = (byte) (left[i] & right[i]);
        }
      }
      case BIT_OR, LOGICAL_OR -> {
        for (int i = 0; i < count; i++) {
          right[i] = (byte) (left[i] | right[i]);
        }
      }
      case BIT_XOR, LOGICAL_XOR -> {
        for (int i = 0; i < count; i++) {
          right[i] = (byte) (left[i] ^ right[i]);
        }
      }
      default -> throw new AssertionError(operator);
    }
  }

  static void combine(Operator operator, short[] left, short[] right, int count) {
    switch (operator) {
      case SUM -> {
        for (int i = 0; i < count; i++) {
          right[i] = (short) (left[i] + right[i]);
        }
      }
      case PRODUCT -> {
        for (int i = 0; i < count; i++) {
          right[i] = (short) (left[i] * right[i]);
        }
      }
      case MIN -> {
        for (int i = 0; i < count; i++) {
          right[i] = (short) Math.min(left[i], right[i]);
        }
      }
      case MAX -> {
        for (int i = 0; i < count; i++) {
          right[i] = (short) Math.max(left[i], right[i]);
        }
      }
      default -> throw new AssertionError(operator);
    }
  }

  static void combine(Operator operator, char[] left, char[] right, int count) {
    switch (operator) {
      case SUM -> {
        for (int i = 0; i < count; i++) {
          right[i] = (char) (left[i] + right[i]);
        }
      }
      case PRODUCT -> {
        for (int i = 0; i < count; i++) {
          right[i] = (char) (left[i] * right[i]);
        }
      }
      case MIN -> {
        for (int i = 0; i < count; i++) {
          right[i] = (char) Math.min(left[i], right[i]);
        }
      }
      case MAX -> {
        for (int i = 0; i < count; i++) {
          right[i] = (char) Math.max(left[i], right[i]);
        }
      }
      default -> throw new AssertionError(operator);
    }
  }

  static void combine(Operator operator, int[] left, int[] right, int count) {
    switch (operator) {
      case SUM -> {
        for (int i = 0; i < count; i++) {
          right[i] = left[i] + right[i];
        }
      }
      case PRODUCT -> {
        for (int i = 0; i < count; i++) {
          right[i] = left[i] * right[i];
        }
      }
      case MIN -> {
        for (int i = 0; i < count; i++) {
          right[i] = Math.min(left[i], right[i]);
        }
      }
      case MAX -> {
        for (int i = 0; i < count; i++) {
          right[i] = Math.max(left[i], right[i]);
        }
      }
      default -> throw new AssertionError(operator);
    }
  }

  static void combine(Operator operator, long[] left, long[] right, int count) {
    switch (operator) {
      case SUM -> {
        for (int i = 0; i < count; i++) {
          right[i] = left[i] + right[i];
        }
      }
      case PRODUCT -> {
        for (int i = 0; i < count; i++) {
          right[i] = left[i] * right[i];
        }
      }
      case MIN -> {
        for (int i = 0; i < count; i++) {
          right[i] = Math.min(left[i], right[i]);
        }
      }
      case MAX -> {
        for (int i = 0; i < count; i++) {
          right[i] = Math.max(left[i], right[i]);
        }
      }
      default -> throw new AssertionError(operator);
    }
  }

  static void combine(Operator operator, float[] left, float[] right, int count) {
    switch (operator) {
      case SUM -> {
        for (int i = 0; i < count; i++) {
          right[i] = left[i] + right[i];
        }
      }
      case PRODUCT -> {
        for (int i = 0; i < count; i++) {
          right[i] = left[i] * right[i];
        }
      }
      case MIN -> {
        for (int i = 0; i < count; i++) {
          right[i] = Bits.canonical(Math.min(left[i], right[i]));
        }
      }
      case MAX -> {
        for (int i = 0; i < count; i++) {
          right[i] = Bits.canonical(Math.max(left[i], right[i]));
        }
      }
      default -> throw new AssertionError(operator);
    }
  }

  static void combine(Operator operator, double[] left, double[] right, int count) {
    switch (operator) {
      case SUM -> {
        for (int i = 0; i < count; i++) {
          right[i] = left[i] + right[i];
        }
      }
      case PRODUCT -> {
        for (int i = 0; i < count; i++) {
          right[i] = left[i] * right[i];
        }
      }
      case MIN -> {
        for (int i = 0; i < count; i++) {
          right[i] = Bits.canonical(Math.min(left[i], right[i]));
        }
      }
      case MAX -> {
        for (int i = 0; i < count; i++) {
          right[i] = Bits.canonical(Math.max(left[i], right[i]));
        }
      }
      default -> throw new AssertionError(operator);
    }
  }
}
