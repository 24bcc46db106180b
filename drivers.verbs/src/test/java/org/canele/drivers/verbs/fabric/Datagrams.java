package org.canele.drivers.verbs.fabric;

import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.HexFormat;

/** Answers as an administrator writes them, for those that no working one gives on request. */
public final class Datagrams {
  /** From LID 2 to LID 3 at service level 3, as OpenSM 3.3.23 has sent it. */
  static final String RECORD =
      "0000000000000000fe800000000000000000000000100003fe800000000000000000000000100001"
          + "00030002000000000080ffff000384839200000000000000";

  public static final PathRecord PATH =
      PathRecord.read(MemorySegment.ofArray(HexFormat.of().parseHex(RECORD)));

  private Datagrams() {}

  public static byte[] answer(byte[] request, int status, PathRecord... paths) {
    ByteBuffer answer = ByteBuffer.allocate(56 + 64 * paths.length).put(request, 0, 56);
    answer.put(3, (byte) (request[3] | 0x80)).putShort(4, (short) status);
    answer.putShort(16, (short) 0x35).putShort(44, (short) 8);
    Arrays.stream(paths).forEach(path -> answer.put(path.toBytes()));
    return answer.array();
  }

  public static PathRecord toLid(int lid) {
    return PATH.between(PATH.source(), new PathRecord.End(PATH.destination().gid(), lid));
  }
}
