package org.canele.tests.mpj;

import static mpi.MPI.COMM_WORLD;
import static mpi.MPI.DOUBLE;
import static mpi.MPI.INT;
import static mpi.MPI.OBJECT;
import static mpi.MPI.PACKED;
import static org.assertj.core.api.Assertions.assertThat;
import static org.canele.tests.mpj.Fixtures.assertFails;
import static org.canele.tests.mpj.Fixtures.ints;
import static org.canele.tests.mpj.Fixtures.next;
import static org.canele.tests.mpj.Fixtures.previous;
import static org.canele.tests.mpj.Fixtures.rank;
import static org.canele.tests.mpj.Fixtures.size;

import mpi.Datatype;
import mpi.MPI;
import mpi.Request;
import mpjbuf.Buffer;
import mpjbuf.BufferFactory;
import org.canele.kit.mpi.MpiTest;

class PackTest {
  private static Buffer packed(int number) {
    int room =
        COMM_WORLD.Pack_size(3, INT)
            + COMM_WORLD.Pack_size(1, OBJECT)
            + COMM_WORLD.Pack_size(1, MPI.DOUBLE2);
    Buffer buffer = new Buffer(BufferFactory.create(room), MPI.SEND_OVERHEAD, room);
    int position =
        COMM_WORLD.Pack(
            ints(-1, number, -1, 2, -1, 3), 1, 1, Datatype.Vector(3, 1, 2, INT), buffer, 0);
    assertThat(position).isEqualTo(COMM_WORLD.Pack_size(3, INT));
    position = COMM_WORLD.Pack(new String[] {"a", "b"}, 0, 2, OBJECT, buffer, position);
    position = COMM_WORLD.Pack(new double[] {0.5}, 0, 1, DOUBLE, buffer, position);
    position = COMM_WORLD.Pack(new double[] {1.5}, 0, 1, DOUBLE, buffer, position);
    assertThat(position).isEqualTo(buffer.getSize());
    return buffer;
  }

  /** Unpacks in other portions than were packed. */
  private static void assertHolds(Buffer buffer, int number) {
    int[] numbers = new int[4];
    String[] words = new String[2];
    double[] reals = new double[2];
    int position = COMM_WORLD.Unpack(buffer, 0, numbers, 0, 1, INT);
    position = COMM_WORLD.Unpack(buffer, position, numbers, 2, 2, INT);
    position = COMM_WORLD.Unpack(buffer, position, words, 1, 1, OBJECT);
    position = COMM_WORLD.Unpack(buffer, position, words, 0, 1, OBJECT);
    position = COMM_WORLD.Unpack(buffer, position, reals, 0, 1, MPI.DOUBLE2);
    assertThat(numbers).containsExactly(number, 0, 2, 3);
    assertThat(words).containsExactly("b", "a");
    assertThat(reals).containsExactly(0.5, 1.5);
    assertThat(position).isEqualTo(buffer.getSize());
  }

  @MpiTest(ranks = {1, 2, 3, 8})
  void aPackedBufferIsSentAndBroadcast() {
    Buffer sent = packed(rank());
    Request send = COMM_WORLD.Isend(sent, 0, sent.getSize(), PACKED, next(), 0);
    int bytes = COMM_WORLD.Probe(previous(), 0).Get_count(PACKED);
    Buffer got = new Buffer(bytes);
    assertThat(COMM_WORLD.Recv(got, 0, bytes, PACKED, previous(), 0).count)
        .isEqualTo(sent.getSize());
    send.Wait();
    assertHolds(got, previous());

    COMM_WORLD.Bcast(sent, 0, bytes, PACKED, size() - 1);
    assertHolds(sent, size() - 1);
  }

  @MpiTest(ranks = 1)
  void oneSectionAndAPlainMessageAreTheSame() {
    Buffer buffer = new Buffer(0);
    int[] got = new int[2];
    for (int round : ints(1, 2)) {
      int bytes = COMM_WORLD.Pack(ints(round, 7), 0, 2, INT, buffer, 0);
      COMM_WORLD.Sendrecv(buffer, 0, bytes, PACKED, 0, 0, got, 0, 2, INT, 0, 0);
      assertThat(got).containsExactly(round, 7);
    }

    COMM_WORLD.Sendrecv(ints(8, 9), 0, 2, INT, 0, 0, buffer, 0, 16, PACKED, 0, 0);
    COMM_WORLD.Unpack(buffer, 0, got, 0, 2, INT);
    assertThat(got).containsExactly(8, 9);

    for (int room : ints(3, 100)) {
      assertFails(
          "must be received as MPI.PACKED",
          () ->
              COMM_WORLD.Sendrecv(
                  packed(0), 0, 1, PACKED, 0, 0, new int[room], 0, room, INT, 0, 0));
    }
  }

  @MpiTest(ranks = 1)
  void aCallThatFailsLeavesTheBufferAsItWas() {
    Buffer buffer = packed(5);
    assertFails(
        "Comm.Pack: ERR_OTHER: cannot serialize",
        () -> COMM_WORLD.Pack(new Object[] {"a", this}, 0, 2, OBJECT, buffer, 0));
    assertFails("inbuf has 1 elements", () -> COMM_WORLD.Pack(ints(1), 0, 2, INT, buffer, 0));
    assertFails(
        "ERR_TYPE: the section holds INT, not LONG",
        () -> COMM_WORLD.Unpack(buffer, 0, new long[1], 0, 1, MPI.LONG));
    assertHolds(buffer, 5);

    assertFails("ERR_TRUNCATE", () -> COMM_WORLD.Unpack(buffer, 0, new int[1], 0, 1, INT));
    assertFails("outbuf is null", () -> COMM_WORLD.Pack(ints(1), 0, 1, INT, null, 0));
    assertFails("needs mpjbuf.Buffer", () -> COMM_WORLD.Send(new byte[1], 0, 1, PACKED, 0, 0));
  }
}
