package org.canele.coll;

import org.canele.Data;
import org.canele.reduce.ElementType;
import org.canele.reduce.Operator;
import org.osgi.annotation.versioning.ProviderType;

/** Short forms of a group's commonest calls, for whole arrays and single numbers. */
@ProviderType
public interface ArrayCollectives extends Collectives {
  /** Fills every member's array from the root's. */
  default void broadcast(byte[] array, int root) throws InterruptedException {
    broadcast(Data.of(array), root);
  }

  /** Fills every member's array from the root's. */
  default void broadcast(int[] array, int root) throws InterruptedException {
    broadcast(Data.of(array), root);
  }

  /** Fills every member's array from the root's. */
  default void broadcast(long[] array, int root) throws InterruptedException {
    broadcast(Data.of(array), root);
  }

  /** Fills every member's array from the root's. */
  default void broadcast(float[] array, int root) throws InterruptedException {
    broadcast(Data.of(array), root);
  }

  /** Fills every member's array from the root's. */
  default void broadcast(double[] array, int root) throws InterruptedException {
    broadcast(Data.of(array), root);
  }

  /** Replaces each element with all members' elements at that index, combined. */
  default void allReduce(int[] array, Operator operator) throws InterruptedException {
    Data data = Data.of(array);
    allReduce(data, data, operator.on(ElementType.INT));
  }

  /** Replaces each element with all members' elements at that index, combined. */
  default void allReduce(long[] array, Operator operator) throws InterruptedException {
    Data data = Data.of(array);
    allReduce(data, data, operator.on(ElementType.LONG));
  }

  /** Replaces each element with all members' elements at that index, combined. */
  default void allReduce(float[] array, Operator operator) throws InterruptedException {
    Data data = Data.of(array);
    allReduce(data, data, operator.on(ElementType.FLOAT));
  }

  /** Replaces each element with all members' elements at that index, combined. */
  default void allReduce(double[] array, Operator operator) throws InterruptedException {
    Data data = Data.of(array);
    allReduce(data, data, operator.on(ElementType.DOUBLE));
  }

  /** Returns all members' values, combined. */
  default long allReduce(long value, Operator operator) throws InterruptedException {
    long[] array = {value};
    allReduce(array, operator);
    return array[0];
  }

  /** Returns all members' values, combined. */
  default double allReduce(double value, Operator operator) throws InterruptedException {
    double[] array = {value};
    allReduce(array, operator);
    return array[0];
  }

  /** Returns all members' values, in their order. */
  default long[] allGather(long value) throws InterruptedException {
    long[] all = new long[size()];
    allGather(Data.of(new long[] {value}), Data.of(all));
    return all;
  }

  /** Returns all members' values, in their order. */
  default double[] allGather(double value) throws InterruptedException {
    double[] all = new double[size()];
    allGather(Data.of(new double[] {value}), Data.of(all));
    return all;
  }
}
