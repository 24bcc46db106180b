package org.canele.onesided.provider;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.nio.ByteOrder.LITTLE_ENDIAN;

import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import org.canele.CaneleException.Reason;
import org.canele.Data;
import org.canele.onesided.Completion;
import org.canele.onesided.QueueEntry;
import org.canele.onesided.spi.Exposure;
import org.canele.onesided.spi.Inbound;
import org.canele.onesided.spi.Mailbox;
import org.canele.onesided.spi.QueueAddress;
import org.canele.onesided.spi.Station;
import org.canele.onesided.spi.Update;
import org.jspecify.annotations.Nullable;

/** What the command in hand does at its target. One that is refused here has changed nothing. */
record Effects(Station station, Inbound origin, Replies replies) {
  /** Carries out a command whose bytes are all here. */
  void apply(Command command) throws Refusal {
    switch (command.operation()) {
      case Command.FENCE -> replies.done();
      case Command.QUEUE -> enqueue(command);
      default -> {
        Exposure region = admit(command);
        MemorySegment answer = command.has(Command.NOTICE) ? null : touch(command, region);
        if (answer != null) {
          replies.data(answer);
        }
        complete(command, region);
      }
    }
  }

  private void enqueue(Command command) throws Refusal {
    Mailbox<QueueEntry> queue =
        station.queues.get(new QueueAddress(command.key(), command.address()));
    if (queue == null) {
      throw new Refusal(
          Reason.REFUSED,
          "it has no queue " + command.address() + " open in a domain of this name");
    }
    requireRoom(queue);
    replies.done();
    queue.add(new QueueEntry(origin.peer, copy(command.payload())));
  }

  /** Returns the command's region, if the command may use it. */
  Exposure admit(Command command) throws Refusal {
    if (command.has(Command.CONTINUES) && origin.succeeded != origin.sequence - 1) {
      throw new Refusal(Reason.REFUSED, "an earlier part of it failed");
    }
    Exposure region = station.regions.get(command.key());
    if (region == null) {
      throw new Refusal(Reason.REFUSED, "the key is wrong, or its region has been withdrawn");
    }
    // A notice has no shape, and blocks that overlap may move more bytes than the region has.
    long extent = command.has(Command.NOTICE) ? 0 : command.layout().extent();
    if (command.address() < 0 || extent > region.key.size() - command.address()) {
      throw new Refusal(
          Reason.REFUSED, Arguments.outOfBounds(region.key, command.address(), extent));
    }
    Update update = command.update();
    boolean writes =
        command.operation() == Command.PUT || (update != null && Updates.hasOperands(update));
    if (writes && region.data.isReadOnly()) {
      throw new Refusal(Reason.REFUSED, "the region is read-only");
    }
    if (command.has(Command.COMPLETION)) {
      requireRoom(region.completions);
    }
    return region;
  }

  private static void requireRoom(Mailbox<?> queue) throws Refusal {
    if (queue.isFull()) {
      throw new Refusal(Reason.LIMIT, queue + ", is full");
    }
  }

  /** Returns the data for the answer, or null if it has none. */
  private @Nullable MemorySegment touch(Command command, Exposure region) throws Refusal {
    MemorySegment answer =
        fetches(command) ? MemorySegment.ofArray(new byte[(int) command.size()]) : null;
    Update update = command.update();
    try {
      if (update != null) {
        Updates.atTarget(station.combiner, region, command, update, answer);
      } else if (answer != null) {
        view(command, region).copyOut(0, answer, 0, command.size());
      } else {
        view(command, region).copyIn(0, command.payload(), 0, command.size());
      }
      return answer;
    } catch (RuntimeException cause) {
      throw Refusal.ofMemory(cause);
    }
  }

  private static boolean fetches(Command command) {
    return !command.has(Command.NOTICE)
        && (command.operation() == Command.GET || command.has(Command.FETCH));
  }

  static Data view(Command command, Exposure region) throws Refusal {
    try {
      return Layouts.view(region.data, command.address(), command.layout());
    } catch (RuntimeException cause) {
      throw Refusal.ofMemory(cause);
    }
  }

  /**
   * Finishes a command that has taken effect. Its answer is due before its completion shows, so a
   * program that closes its domain on seeing that one does not leave the origin in doubt.
   */
  void complete(Command command, Exposure region) {
    if (fetches(command)) {
      origin.succeeded = origin.sequence;
    } else {
      replies.done();
    }
    if (command.has(Command.COMPLETION)) {
      Completion.Kind kind =
          switch (command.operation()) {
            case Command.PUT -> Completion.Kind.PUT;
            case Command.GET -> Completion.Kind.GET;
            default -> Completion.Kind.UPDATE;
          };
      long number = CommandCodec.completion(origin.command);
      region.completions.add(
          new Completion(
              origin.peer,
              number,
              kind,
              region.key,
              command.address(),
              command.size(),
              copy(command.note())));
    }
  }

  private static ByteBuffer copy(MemorySegment bytes) {
    return ByteBuffer.wrap(bytes.toArray(JAVA_BYTE)).order(LITTLE_ENDIAN);
  }
}
