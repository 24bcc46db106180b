package org.canele.launcher.message;

import java.io.IOException;
import java.io.PrintStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;

/**
 * The process's standard output or error, as it was before the program could redirect it.
 *
 * @param name for messages
 * @param descriptor its number
 */
public record StandardStream(String name, int descriptor, PrintStream printer) {
  /** The standard output. */
  public static final StandardStream OUT = new StandardStream("standard output", 1, System.out);

  /** The standard error. */
  public static final StandardStream ERR = new StandardStream("standard error", 2, System.err);

  // The kinds of file, as in stat(2).
  private static final int S_IFMT = 0xF000;
  private static final int S_IFIFO = 0x1000;
  private static final int S_IFSOCK = 0xC000;

  /** Returns a message if some of what this process has printed is lost. */
  public Optional<String> printerLoss() {
    // A PrintStream keeps the reason to itself.
    return !isPipe() && printer.checkError()
        ? Optional.of(loss("the disk may be full"))
        : Optional.empty();
  }

  /** Returns the message for a write that has failed. */
  public String loss(String reason) {
    return "output is lost: cannot write to " + name + ": " + reason;
  }

  /** Tells whether it is a pipe or socket, where a write fails only if the reader has gone. */
  public boolean isPipe() {
    try {
      int kind = (int) Files.getAttribute(Path.of("/dev/fd/" + descriptor), "unix:mode") & S_IFMT;
      return kind == S_IFIFO || kind == S_IFSOCK;
    } catch (IOException | UnsupportedOperationException unknown) {
      return false;
    }
  }
}
