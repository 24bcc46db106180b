import org.canele.Status;
import org.canele.sendrecv.Channel;
import org.jspecify.annotations.NullMarked;

/** Every rank greets rank 0. Run it with {@code canele run -n 4 examples/Hello.java}. */
@NullMarked
@SuppressWarnings("DefaultPackage") // A one-file program.
public final class Hello {
  private static final long GREETING = 1;

  private Hello() {}

  static void main() throws InterruptedException {
    try (Channel channel = Channel.open("hello")) {
      String greeting = "Hello from rank " + channel.rank() + " of " + channel.size();
      if (channel.rank() != 0) {
        channel.send(0, GREETING, greeting.toCharArray());
        return;
      }
      IO.println(greeting);
      char[] text = new char[100];
      for (int peer = 1; peer < channel.size(); peer++) {
        Status status = channel.receive(peer, GREETING, text);
        IO.println(new String(text, 0, (int) status.size() / Character.BYTES));
      }
    }
  }
}
