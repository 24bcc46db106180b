package org.canele.onesided.provider;

import java.lang.foreign.MemorySegment;
import java.util.List;
import org.canele.CaneleException;
import org.canele.Data;
import org.canele.Request;
import org.canele.Status;
import org.canele.core.engine.TagSpace.Claim;
import org.canele.core.engine.Waits;
import org.canele.onesided.spi.Event;
import org.canele.onesided.spi.Exposure;
import org.canele.onesided.spi.Inbound;
import org.canele.onesided.spi.Inbound.Stage;
import org.canele.onesided.spi.Station;
import org.jspecify.annotations.Nullable;

/** Takes one origin's messages in order, and moves the payload of those that are large. */
final class Target {
  private final Station station;
  private final Inbound origin;
  private final Replies replies;
  private final Effects effects;

  Target(Station station, Inbound origin) {
    this.station = station;
    this.origin = origin;
    replies = new Replies(station, origin);
    effects = new Effects(station, origin, replies);
  }

  void arrived(Claim claim) {
    origin.waiting.add(claim);
    advance();
  }

  void resume() {
    Stage stage = origin.stage;
    Request transfer = origin.transfer;
    Exposure region = origin.region;
    origin.stage = Stage.READY;
    origin.transfer = null;
    origin.region = null;
    if (region != null) {
      region.transfers.remove(transfer);
    }
    try {
      CaneleException failure = transfer == null ? null : Waits.failureOf(transfer);
      if (failure != null) {
        throw new Refusal(
            failure.reason(), "its transfer failed: " + Waits.causeOf(failure).getMessage());
      } else if (region != null) {
        effects.complete(CommandCodec.read(origin.command), region);
      } else if (stage == Stage.RECEIVING) {
        begin();
      }
    } catch (Refusal refusal) {
      replies.refuse(refusal);
    }
    advance();
  }

  private void advance() {
    while (origin.stage == Stage.READY || origin.stage == Stage.EXPECTING) {
      if (origin.stage == Stage.READY) {
        replies.pauseIfMany();
      }
      if (origin.stage == Stage.ANSWERING || origin.waiting.isEmpty()) {
        return;
      }
      try {
        if (origin.stage == Stage.EXPECTING) {
          takePayload();
        } else {
          takeCommand(origin.waiting.remove());
        }
      } catch (Refusal refusal) {
        replies.refuse(refusal);
      }
    }
  }

  private void takeCommand(Claim claim) throws Refusal {
    Status status = claim.status();
    if (Tags.kind(status.tag()) != Tags.COMMAND) {
      // Such as the payload of a command that has been refused.
      Answers.discard(claim);
      return;
    }
    origin.sequence = Tags.sequence(status.tag());
    if (status.size() > CommandCodec.MOST_BYTES) {
      Answers.discard(claim);
      throw Refusal.malformed("it is longer than " + CommandCodec.MOST_BYTES + " bytes");
    }
    origin.command = MemorySegment.ofArray(new byte[(int) status.size()]);
    Request receive = claim.startReceive(origin.command, 0, status.size(), 0);
    if (claim.isWhole()) {
      begin();
    } else {
      await(Stage.RECEIVING, receive, null);
    }
  }

  private void begin() throws Refusal {
    Command command = CommandCodec.read(origin.command);
    if (command.has(Command.APART)) {
      origin.stage = Stage.EXPECTING;
    } else if (command.operation() == Command.GET
        && !command.has(Command.NOTICE)
        && command.size() > Command.MOST_COPIED_BYTES) {
      Exposure region = effects.admit(command);
      await(Stage.MOVING, replies.data(Effects.view(command, region)), region);
    } else {
      effects.apply(command);
    }
  }

  /** The region is looked up only now, so that its withdrawal never waits for a mere promise. */
  private void takePayload() throws Refusal {
    origin.stage = Stage.READY;
    Command command = CommandCodec.read(origin.command);
    Status status = origin.waiting.element().status();
    if (status.tag() != Tags.of(Tags.PAYLOAD, origin.sequence) || status.size() != command.size()) {
      throw Refusal.malformed("its payload did not follow it");
    }
    Exposure region = effects.admit(command);
    Data place = Effects.view(command, region);
    await(Stage.MOVING, origin.waiting.remove().startReceive(place, 0, command.size(), 0), region);
  }

  private void await(Stage stage, Request transfer, @Nullable Exposure region) {
    origin.stage = stage;
    origin.transfer = transfer;
    origin.region = region;
    if (region != null) {
      region.transfers.add(transfer);
    }
    station.after(List.of(transfer), new Event.Resumed(origin));
  }
}
