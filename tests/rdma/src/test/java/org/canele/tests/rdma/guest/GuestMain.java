package org.canele.tests.rdma.guest;

import java.util.Arrays;
import org.junit.platform.engine.TestExecutionResult;
import org.junit.platform.engine.discovery.DiscoverySelectors;
import org.junit.platform.launcher.EngineFilter;
import org.junit.platform.launcher.TestExecutionListener;
import org.junit.platform.launcher.TestIdentifier;
import org.junit.platform.launcher.core.LauncherDiscoveryRequestBuilder;
import org.junit.platform.launcher.core.LauncherFactory;

/** Runs test classes in the guest, and prints a line for each test that the host can read. */
public final class GuestMain implements TestExecutionListener {
  public static final String MARK = "== ";
  public static final String END = MARK + "end";

  private long startNs;

  /** Takes the names of classes. */
  public static void main(String[] names) {
    LauncherFactory.create()
        .execute(
            LauncherDiscoveryRequestBuilder.request()
                .selectors(Arrays.stream(names).map(DiscoverySelectors::selectClass).toList())
                .filters(EngineFilter.includeEngines("junit-jupiter"))
                // The tests share the links, and one takes a link down.
                .configurationParameter("junit.jupiter.execution.parallel.enabled", "false")
                .configurationParameter("junit.jupiter.execution.timeout.default", "600s")
                .configurationParameter(
                    "junit.jupiter.execution.timeout.thread.mode.default", "SEPARATE_THREAD")
                .build(),
            new GuestMain());
    System.out.println(END);
    System.exit(0);
  }

  @Override
  public void executionStarted(TestIdentifier test) {
    startNs = System.nanoTime();
  }

  @Override
  public void executionFinished(TestIdentifier test, TestExecutionResult result) {
    if (test.isTest() || result.getThrowable().isPresent()) {
      long millis = (System.nanoTime() - startNs) / 1_000_000;
      System.out.println(
          MARK + result.getStatus() + " " + test.getDisplayName() + " " + millis + " ms");
      result.getThrowable().ifPresent(failure -> failure.printStackTrace(System.out));
    }
  }
}
