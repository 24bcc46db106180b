package org.canele.mpi.spi;

import org.canele.mpi.Communicator;
import org.canele.mpi.Session;
import org.canele.mpi.buffered.SendBuffer;
import org.osgi.annotation.versioning.ProviderType;

/** The service behind both bindings. Any thread may call any method. */
@ProviderType
public interface MpiProvider {
  /** Returns the calls between two ranks. */
  PointToPoint pointToPoint();

  /**
   * Returns a communicator's collectives.
   *
   * @param blocking whether the caller will wait for the request before it returns to the program
   */
  CollectiveCalls collectives(Communicator communicator, boolean blocking);

  /** Returns the calls that make communicators. */
  Constructors constructors();

  /** Returns the calls on ports and published names. */
  Ports ports();

  /** Returns the calls that make and synchronise windows. */
  Windows windows();

  /** Returns the operations on windows. */
  RemoteAccess remoteAccess();

  /** Returns the calls on files. */
  FileCalls files();

  /**
   * Closes a buffer, waits until every message in it has been fetched, and frees its memory. It
   * throws if one could not be delivered.
   */
  void drain(SendBuffer buffer);

  /**
   * Waits for all ranks to get here and for this one's messages to arrive, and ends the session. It
   * throws if any operation that nobody waited for has failed.
   */
  void finish(Session session);
}
