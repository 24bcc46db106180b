package org.canele.mpi.file;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import org.canele.CaneleException;
import org.canele.Request;
import org.canele.Status;
import org.canele.core.engine.Operation;
import org.canele.core.engine.Steps;
import org.canele.mpi.Session;
import org.canele.mpi.error.MpiError;
import org.canele.mpi.group.Special;
import org.canele.mpi.request.Retries;
import org.jspecify.annotations.Nullable;

/**
 * A file's channel, and the thread that makes every call on it, in order. An interrupt of a
 * program's thread would close the channel. Any thread may call any method.
 */
public final class Disk {
  private static final int ZEROS = 1 << 20;

  private final Steps steps;
  private final Path path;
  private final ThreadPoolExecutor worker;
  private final Runnable forget;

  /** The worker's alone. */
  private @Nullable FileChannel channel;

  /** What the thread does; it returns a number of bytes. */
  interface Job {
    long run() throws IOException;
  }

  /** Opens nothing yet. It is closed, at the latest, when the session ends. */
  public Disk(Session session, @Nullable String name) {
    steps = session.engine().steps();
    path = DiskErrors.path(name);
    worker =
        new ThreadPoolExecutor(
            0,
            1,
            1,
            TimeUnit.SECONDS,
            new LinkedBlockingQueue<>(),
            Thread.ofPlatform().name("canele-file").daemon().factory());
    forget = session.client().own(() -> worker.execute(this::abandon));
  }

  /** Deletes a file. */
  public static void delete(@Nullable String name) {
    Path path = DiskErrors.path(name);
    try {
      Files.delete(DiskErrors.noDirectory(path));
    } catch (IOException failure) {
      throw DiskErrors.from(path, failure);
    }
  }

  /** Opens the file. One rank makes it, and the others then find it. */
  public void open(Modes modes, boolean mayCreate) {
    call(
        () -> {
          channel = FileChannel.open(DiskErrors.noDirectory(path), modes.options(mayCreate));
          return 0;
        });
  }

  /** Returns the file's length, after all that has been started. */
  public long size() {
    return call(() -> channel().size());
  }

  /** Cuts or extends the file. */
  public void resize(long bytes) {
    call(
        () -> {
          if (channel().truncate(bytes).size() < bytes) {
            Transfer.writeFully(channel(), ByteBuffer.allocate(1), bytes - 1);
          }
          return bytes;
        });
  }

  /** Extends the file with zeros that take room on the device, unless it is that long. */
  public void allocate(long bytes) {
    call(
        () -> {
          ByteBuffer zeros = ByteBuffer.allocate(Math.clamp(bytes, 0, ZEROS));
          for (long at = channel().size(); at < bytes; at += ZEROS) {
            Transfer.writeFully(
                channel(), zeros.clear().limit(Math.clamp(bytes - at, 0, ZEROS)), at);
          }
          return bytes;
        });
  }

  /** Waits until what has been written is on the device. */
  public void force() {
    call(
        () -> {
          channel().force(false);
          return 0;
        });
  }

  /** Waits for all that has been started, and closes the file if it is open. */
  public void close() {
    forget.run();
    call(this::closeChannel);
  }

  /** Returns the file's name, as the program gave it. */
  public String name() {
    return path.toString();
  }

  FileChannel channel() {
    return requireNonNull(channel);
  }

  private long closeChannel() throws IOException {
    if (channel != null) {
      channel.close();
    }
    return 0;
  }

  private void abandon() {
    try {
      closeChannel();
    } catch (IOException unreported) {
      // The program has gone, and nobody is left to tell.
    }
  }

  private long call(Job job) {
    return Retries.uninterrupted(start(job)::await).size();
  }

  Request start(Job job) {
    Operation operation = steps.newOperation("an operation on '" + path + "'");
    worker.execute(
        () -> {
          try {
            operation.succeed(new Status(Special.ANY_SOURCE, Special.ANY_TAG, job.run()));
          } catch (IOException | RuntimeException | OutOfMemoryError failure) {
            MpiError error = DiskErrors.from(path, failure);
            operation.fail(
                new CaneleException(CaneleException.Reason.REFUSED, error.describe(), error));
          }
        });
    return operation;
  }
}
