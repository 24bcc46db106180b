package org.canele.rpc.spi;

import java.nio.ByteBuffer;
import org.canele.core.engine.TagSpace.Claim;

/**
 * A call whose header has been read.
 *
 * @param id the caller's number for it, or 0 if it wants no reply
 */
public record Incoming(Claim claim, long id, ByteBuffer header, long bodySize) {}
