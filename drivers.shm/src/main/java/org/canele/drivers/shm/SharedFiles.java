package org.canele.drivers.shm;

import static java.nio.file.StandardOpenOption.CREATE_NEW;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileAttribute;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Set;
import org.canele.core.job.Job;

/**
 * Makes and maps the files of a job's rails. An interrupt breaks these calls, so they belong on the
 * driver's own threads.
 *
 * @param prefix starts each file's name, so that the job's clean-up can find any that are left
 */
record SharedFiles(Path directory, String prefix, Layout layout) {
  private static final Path USUAL_DIRECTORY = Path.of("/dev/shm");

  /** Past this, a rank that talks to all others gets shorter pipelines. */
  private static final long BYTES_PER_RANK = 32L << 20;

  /** Chooses the largest pipelines with which every pair of local ranks could have a rail. */
  static SharedFiles of(Job job) throws IOException {
    Path directory =
        job.settings()
            .text("canele.shm.directory")
            .map(Path::of)
            .orElseGet(() -> Files.isWritable(USUAL_DIRECTORY) ? USUAL_DIRECTORY : job.directory());
    if (!Files.isDirectory(directory) || !Files.isWritable(directory)) {
      throw new IOException("canele.shm.directory: " + directory + " is not a writable directory");
    }
    long free = directory.toFile().getUsableSpace();
    long pairs = Math.max(1, job.localSize() * (job.localSize() - 1L) / 2);
    long share = Math.min(free / 4 * 3, BYTES_PER_RANK * job.localSize()) / pairs;
    Layout layout = new Layout(Layout.MAX_PIPELINE_BYTES);
    while (layout.pipelineBytes() > Layout.MIN_PIPELINE_BYTES && layout.fileBytes() > share) {
      layout = new Layout(layout.pipelineBytes() / 2);
    }
    if (layout.fileBytes() > free) {
      throw new IOException(
          directory
              + " has "
              + free / 1024
              + " KiB free, and each pair of ranks needs "
              + layout.fileBytes() / 1024
              + " KiB; make it larger, or set canele.shm.directory");
    }
    return new SharedFiles(directory, job.directory().getFileName() + "-", layout);
  }

  Path file(long id) {
    return directory.resolve(prefix + Long.toHexString(id));
  }

  /** Creates a file for its owner alone, and maps it. */
  MemorySegment create(long id, Arena arena) throws IOException {
    FileAttribute<?>[] ownerOnly =
        directory.getFileSystem().supportedFileAttributeViews().contains("posix")
            ? new FileAttribute<?>[] {
              PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rw-------"))
            }
            : new FileAttribute<?>[0];
    try (FileChannel file =
        FileChannel.open(file(id), Set.of(CREATE_NEW, READ, WRITE), ownerOnly)) {
      // Written, not just sized: a full file system must fail here, and not at the first touch.
      ByteBuffer zeros = ByteBuffer.allocate(64 * 1024);
      for (long left = layout.fileBytes(); left > 0; ) {
        left -= file.write(zeros.clear().limit((int) Math.min(left, zeros.capacity())));
      }
      return file.map(FileChannel.MapMode.READ_WRITE, 0, layout.fileBytes(), arena);
    } catch (IOException cause) {
      throw new IOException(
          "cannot make a file in " + directory + ": " + cause.getMessage(), cause);
    }
  }

  /** Maps a file that a peer has created. */
  static MemorySegment map(Path path, Layout layout, Arena arena) throws IOException {
    try (FileChannel file = FileChannel.open(path, READ, WRITE)) {
      if (file.size() != layout.fileBytes()) {
        throw new IOException(path + " does not have the size that its maker gave");
      }
      return file.map(FileChannel.MapMode.READ_WRITE, 0, layout.fileBytes(), arena);
    }
  }
}
