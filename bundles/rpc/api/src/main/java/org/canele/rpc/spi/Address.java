package org.canele.rpc.spi;

import java.nio.ByteBuffer;
import org.canele.core.engine.TagSpace;

/** Where a call goes, and with what header. */
public record Address(TagSpace channel, int peer, long tag, ByteBuffer header) {}
