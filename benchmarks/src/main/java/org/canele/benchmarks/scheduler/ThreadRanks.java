package org.canele.benchmarks.scheduler;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import org.canele.sendrecv.Channel;

/** Reports how many of 10,000 virtual threads blocked in receives were served, and in what time. */
public final class ThreadRanks {
  static final int THREADS = 10_000;
  private static final int ROUNDS = 5;

  private ThreadRanks() {}

  /** Runs one rank. */
  public static void main(String[] args) throws InterruptedException {
    try (Channel channel = Channel.open("bench")) {
      var pair = new Pair(channel);
      var served = new AtomicInteger();
      double ns = Pair.median(0, ROUNDS, () -> pair.sends() ? send(pair) : receive(pair, served));
      if (!pair.sends()) {
        Pair.report((double) served.get() / ROUNDS);
        Pair.report(ns);
      }
    }
  }

  private static long send(Pair pair) throws InterruptedException {
    pair.awaitSignal();
    for (int tag = THREADS - 1; tag >= 0; tag--) {
      pair.channel().send(1, tag, new int[] {tag});
    }
    return 0;
  }

  private static long receive(Pair pair, AtomicInteger served) throws InterruptedException {
    List<Thread> threads = new ArrayList<>();
    for (int i = 0; i < THREADS; i++) {
      int tag = i;
      threads.add(Thread.ofVirtual().start(() -> receiveOne(pair, tag, served)));
    }
    for (Thread thread : threads) {
      while (thread.getState() != Thread.State.WAITING && thread.isAlive()) {
        Thread.sleep(1);
      }
    }
    long startNs = System.nanoTime();
    pair.signal();
    for (Thread thread : threads) {
      thread.join();
    }
    return System.nanoTime() - startNs;
  }

  private static void receiveOne(Pair pair, int tag, AtomicInteger served) {
    var value = new int[] {-1};
    try {
      pair.channel().receive(0, tag, value);
    } catch (InterruptedException interrupted) {
      Thread.currentThread().interrupt();
    }
    served.addAndGet(value[0] == tag ? 1 : 0);
  }
}
