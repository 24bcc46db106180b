package org.canele.tests.jobs.programs;

import java.lang.management.ManagementFactory;
import javax.management.MBeanServer;
import javax.management.ObjectName;
import org.canele.sendrecv.Channel;

/** A known number of bytes. Rank 1 leaves by {@code System.exit}, and rank 0 by returning. */
public final class Talk {
  public static final String CHANNEL = "a \"name\"\\ é";

  void main() throws Exception {
    Channel channel = Channel.open(CHANNEL);
    if (channel.rank() == 0) {
      for (int i = 0; i < 100; i++) {
        channel.send(1, i, new byte[10]);
        channel.receive(1, i, new byte[3]);
      }
      channel.startSend(1, 100, new byte[1 << 20]).await();
      channel.receive(1, 100, new byte[3]);
      printCounters();
    } else {
      byte[] room = new byte[1 << 20];
      for (int i = 0; i <= 100; i++) {
        channel.startReceive(0, i, room).await();
        Thread.sleep(i == 100 ? 200 : 0);
        channel.send(0, i, new byte[3]);
      }
      System.exit(0);
    }
  }

  private static void printCounters() throws Exception {
    MBeanServer server = ManagementFactory.getPlatformMBeanServer();
    for (ObjectName name : server.queryNames(new ObjectName("org.canele:*"), null)) {
      IO.println(
          server.getAttribute(name, "BytesSent")
              + " "
              + server.getAttribute(name, "MessagesReceived"));
    }
  }
}
