package org.canele.rpc.provider;

import static java.nio.ByteOrder.LITTLE_ENDIAN;

import java.nio.ByteBuffer;
import org.canele.Data;
import org.canele.core.engine.TagSpace.Claim;
import org.canele.rpc.Call;
import org.canele.rpc.spi.Incoming;
import org.jspecify.annotations.Nullable;

/**
 * The messages of a call. The call has its service's tag, and what comes before its body fits in a
 * claim's header:
 *
 * <pre>
 * 0    8               9
 * | id | header's size | header | body |
 * </pre>
 *
 * <p>The reply is its bytes alone, with twice the id as its tag. A failure is text, with the next
 * tag.
 */
final class Envelope {
  static final int MOST_FAILURE_BYTES = 1024;

  private static final int FIXED_BYTES = Long.BYTES + 1;

  private Envelope() {}

  static Data wrap(long id, ByteBuffer header, Data body) {
    if (body.size() < 0) {
      throw new IllegalArgumentException("the body's size is negative: " + body.size());
    }
    ByteBuffer front = ByteBuffer.allocate(FIXED_BYTES + header.limit()).order(LITTLE_ENDIAN);
    front.putLong(id).put((byte) header.limit()).put(header.duplicate());
    return Data.concat(Data.of(front.array()), body);
  }

  /** Returns null if the message is not a call. */
  static @Nullable Incoming open(Claim claim) {
    ByteBuffer front = ByteBuffer.wrap(claim.header()).order(LITTLE_ENDIAN);
    if (front.remaining() < FIXED_BYTES) {
      return null;
    }
    long id = front.getLong();
    int headerBytes = Byte.toUnsignedInt(front.get());
    if (headerBytes > Math.min(front.remaining(), Call.MOST_HEADER_BYTES)) {
      return null;
    }
    byte[] header = new byte[headerBytes];
    front.get(header);
    return new Incoming(
        claim, id, ByteBuffer.wrap(header), claim.status().size() - front.position());
  }

  /** Returns memory for the whole message, of which {@code body} takes just the body. */
  static Data around(Incoming call, Data body) {
    return Data.concat(Data.of(new byte[FIXED_BYTES + call.header().limit()]), body);
  }

  static long replyTag(long id) {
    return id << 1;
  }

  static long failureTag(long id) {
    return replyTag(id) + 1;
  }

  /** Returns the id that a reply's tag names, or 0, which no call has. */
  static long idOfReply(long tag) {
    return (tag & 1) == 0 ? tag >> 1 : 0;
  }

  /** Receives none of a message, which frees its sender. */
  static void drop(Claim claim) {
    claim.startReceive(new byte[0], 0, 0, 0);
  }
}
