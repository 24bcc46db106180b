package org.canele.launcher.cli;

import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.List;
import org.canele.launcher.runtime.SetupFailure;

/** A small file that a user has written. */
final class TextFile {
  private static final int MOST_BYTES = 1 << 20;

  private TextFile() {}

  /** Returns the lines without the spaces around them. {@code kind} is for messages. */
  static List<String> lines(Path file, String kind) {
    try (InputStream in = Files.newInputStream(file)) {
      byte[] bytes = in.readNBytes(MOST_BYTES + 1);
      if (bytes.length > MOST_BYTES) {
        throw SetupFailure.of(file + " is over 1 MiB, too large for a " + kind);
      }
      String text = StandardCharsets.UTF_8.newDecoder().decode(ByteBuffer.wrap(bytes)).toString();
      return text.replaceFirst("^\uFEFF", "").lines().map(String::strip).toList();
    } catch (NoSuchFileException missing) {
      throw SetupFailure.of("there is no file " + file);
    } catch (CharacterCodingException notUtf8) {
      throw SetupFailure.of(file + " is not UTF-8 text; save it as UTF-8");
    } catch (IOException failure) {
      throw SetupFailure.of("cannot read " + file + ": " + failure);
    }
  }
}
