package org.canele.mpi.provider;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.function.UnaryOperator;
import org.canele.CaneleException;
import org.canele.Data;
import org.canele.coll.Group;
import org.canele.mpi.Communicator;
import org.canele.mpi.Contexts;
import org.canele.mpi.error.ErrorClass;
import org.canele.mpi.error.MpiError;
import org.canele.mpi.group.Members;
import org.canele.mpi.request.Waits;

/**
 * Makes an intercommunicator. The two leaders swap greetings, and each tells its own group what it
 * got, or why it got nothing, so that no rank is left waiting.
 *
 * <pre>
 * a greeting: | a number that its group never uses again: 8 | each member's rank in the job: 4 |
 * </pre>
 */
final class Meetings {
  private static final int SUCCESS = 0;

  private Meetings() {}

  /** Only the leader runs {@code swap}, which is given one greeting and returns the other. */
  static Communicator meet(Communicator local, int leader, UnaryOperator<ByteBuffer> swap) {
    Group group = local.group();
    long ours = Contexts.mix(local.contexts().next(), local.local().jobRank(0));
    int[] header = {SUCCESS, 0};
    byte[] news = {};
    if (local.rank() == leader) {
      try {
        ByteBuffer theirs = swap.apply(greeting(ours, local.local()));
        news = new byte[theirs.remaining()];
        theirs.get(news);
      } catch (MpiError | CaneleException failure) {
        MpiError error = MpiError.from(failure);
        header[0] = error.errorClass().code();
        news = String.valueOf(error.getMessage()).getBytes(UTF_8);
      }
      header[1] = news.length;
    }
    Waits.join(group.startBroadcast(Data.of(header), leader));
    news = Arrays.copyOf(news, header[1]);
    Waits.join(group.startBroadcast(Data.of(news), leader));
    if (header[0] != SUCCESS) {
      throw ErrorClass.of(header[0]).error(new String(news, UTF_8));
    }
    return join(local, ours, ByteBuffer.wrap(news));
  }

  private static ByteBuffer greeting(long number, Members members) {
    ByteBuffer greeting =
        ByteBuffer.allocate(Long.BYTES + Integer.BYTES * members.size()).putLong(number);
    members.jobRanks().forEach(greeting::putInt);
    return greeting.flip();
  }

  private static Communicator join(Communicator local, long ours, ByteBuffer greeting) {
    long theirs = greeting.getLong();
    int[] ranks = new int[greeting.remaining() / Integer.BYTES];
    greeting.asIntBuffer().get(ranks);
    if (Arrays.stream(ranks).anyMatch(local.local()::contains)) {
      throw ErrorClass.COMM.error("the two groups have ranks in common");
    }
    long context = Contexts.mix(Math.min(ours, theirs), Math.max(ours, theirs));
    return new Communicator(local.session(), context, local.local(), Members.of(ranks), null);
  }
}
