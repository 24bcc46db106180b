package org.canele.drivers.verbs;

import java.io.BufferedOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.EOFException;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.net.StandardSocketOptions;
import java.nio.channels.SocketChannel;
import org.canele.drivers.verbs.device.PortAddress;
import org.canele.drivers.verbs.device.QueuePair.Identity;
import org.canele.drivers.verbs.fabric.Gid;
import org.canele.drivers.verbs.fabric.PathRecord;
import org.canele.drivers.verbs.rail.Rails;
import org.canele.drivers.verbs.rail.VerbsRail;
import org.jspecify.annotations.Nullable;

/**
 * One end of the talk that connects two queue pairs. It blocks. Each turn starts with a text, which
 * is empty unless the speaker gives up and says why.
 *
 * <pre>
 * acceptor: its port's address
 * dialler:  the path; its queue pair, first packet and window
 * acceptor: its queue pair, first packet and window, once it is connected
 * dialler:  nothing more, once it is connected
 * </pre>
 */
final class Introduction {
  /** Longer than the dialler may wait for the subnet administrator. */
  private static final int TIMEOUT_MS = 30_000;

  private final Rails rails;
  private final SocketChannel socket;
  private final DataInputStream in;
  private final DataOutputStream out;
  private @Nullable VerbsRail rail;

  /** Finds the path to a port. */
  @FunctionalInterface
  interface Router {
    PathRecord pathTo(PortAddress peer) throws IOException;
  }

  Introduction(Rails rails, SocketChannel socket) throws IOException {
    this.rails = rails;
    this.socket = socket;
    socket.setOption(StandardSocketOptions.TCP_NODELAY, true);
    socket.socket().setSoTimeout(TIMEOUT_MS);
    in = new DataInputStream(socket.socket().getInputStream());
    out = new DataOutputStream(new BufferedOutputStream(socket.socket().getOutputStream()));
  }

  VerbsRail dial(Router router) throws IOException {
    try {
      listen();
      PathRecord path = router.pathTo(readAddress());
      VerbsRail made = create();
      out.writeUTF("");
      out.write(path.toBytes());
      introduce(made);
      listen();
      connect(made, path);
      out.writeUTF("");
      out.flush();
      made.watchSocket();
      return made;
    } catch (IOException | RuntimeException failure) {
      throw giveUp(failure);
    }
  }

  VerbsRail accept() throws IOException {
    try {
      writeAddress(rails.address());
      listen();
      byte[] path = new byte[PathRecord.BYTES];
      in.readFully(path);
      VerbsRail made = create();
      connect(made, PathRecord.read(MemorySegment.ofArray(path)).reversed());
      out.writeUTF("");
      introduce(made);
      listen();
      made.watchSocket();
      return made;
    } catch (IOException | RuntimeException failure) {
      throw giveUp(failure);
    }
  }

  private VerbsRail create() throws IOException {
    VerbsRail made = rails.create(socket);
    rail = made;
    return made;
  }

  private void listen() throws IOException {
    String refusal = in.readUTF();
    if (!refusal.isEmpty()) {
      throw new IOException("at the peer, " + refusal);
    }
  }

  private void writeAddress(PortAddress address) throws IOException {
    out.writeUTF("");
    out.writeBoolean(address.ethernet());
    out.writeLong(address.gid().prefix());
    out.writeLong(address.gid().guid());
    out.writeShort(address.lid());
    out.writeByte(address.lmc());
    out.writeByte(address.mtu());
    out.writeShort(address.pkey());
    out.flush();
  }

  private PortAddress readAddress() throws IOException {
    return new PortAddress(
        in.readBoolean(),
        new Gid(in.readLong(), in.readLong()),
        in.readUnsignedShort(),
        in.readUnsignedByte(),
        in.readUnsignedByte(),
        in.readUnsignedShort());
  }

  private void introduce(VerbsRail own) throws IOException {
    out.writeInt(own.identity().number());
    out.writeInt(own.identity().firstPacket());
    out.writeInt(rails.window());
    out.flush();
  }

  private void connect(VerbsRail own, PathRecord path) throws IOException {
    Identity peer = new Identity(in.readInt(), in.readInt());
    int window = in.readInt();
    if (window < Rails.LEAST_WINDOW || window > Rails.MOST_WINDOW) {
      throw new IOException("a window of " + window + " requests is impossible");
    }
    own.connect(path, peer, window);
  }

  private IOException giveUp(Exception failure) throws IOException {
    String cause =
        failure instanceof EOFException || failure.getMessage() == null
            ? "the connection was closed as the rail was set up"
            : failure.getMessage();
    try (socket) {
      out.writeUTF(cause);
      out.flush();
    } catch (IOException peerHasGone) {
      failure.addSuppressed(peerHasGone);
    } finally {
      if (rail != null) {
        rail.close();
      }
    }
    return new IOException(cause, failure);
  }
}
