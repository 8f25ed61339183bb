package skyjo.client;

import static io.grpc.Status.Code.CANCELLED;
import static io.grpc.Status.Code.INVALID_ARGUMENT;
import static io.grpc.Status.Code.RESOURCE_EXHAUSTED;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static skyjo.client.Line.API_KEY;
import static skyjo.client.Line.assertFails;

import java.time.Duration;
import org.junit.jupiter.api.Test;

/** What is Java's own in a call. What every client promises is in tests/clients/promises. */
class SkyjoClientTest {
  @BothWays
  void refusalsAreExceptionsThatNameTheirReasonAndAreNotRepeated(boolean session) {
    try (var line = new Line(session)) {
      var tap = new Tap();
      var client = line.client(line.settings(API_KEY).intercept(tap));
      var failure = assertFails(INVALID_ARGUMENT, "INVALID_FIELD", client.seat("", "")::view);
      assertTrue(failure.toString().endsWith("INVALID_FIELD: " + failure.getMessage()));
      assertEquals(1, tap.attempts.get());

      var tooLarge = client.seat("x".repeat(70_000), "");
      assertFails(RESOURCE_EXHAUSTED, "REQUEST_TOO_LARGE", tooLarge::view);
      assertEquals(2, tap.attempts.get());
    }
  }

  @Test
  void badSettingsAreRefusedWithoutShowingTheCredential() {
    var builder = SkyjoClient.builder("127.0.0.1:1");
    var refusal = assertThrows(IllegalArgumentException.class, () -> builder.credential("a\nb"));
    assertEquals("The credential must be printable ASCII, without spaces", refusal.getMessage());
    assertThrows(IllegalArgumentException.class, () -> builder.timeout(Duration.ZERO));
  }

  @BothWays
  void interceptorsSeeEveryAttempt(boolean session) {
    try (var line = new Line(session)) {
      var tap = new Tap();
      var seat = line.client(line.settings(API_KEY).intercept(tap)).seat(line.newGame().id(), "");
      line.act("lose_reply");
      seat.view();
      assertEquals(2, tap.attempts.get());
    }
  }

  @BothWays
  void interruptsEndCallsAndWatchesAndAreKept(boolean session) {
    try (var line = new Line(session)) {
      line.act("go_deaf");
      line.afterNextCall(Thread.currentThread()::interrupt);
      assertFails(CANCELLED, "", line.host.seat("any", "")::view);
      assertFails(CANCELLED, "", line.host.seat("any", "").watch().iterator()::next);
      assertTrue(Thread.interrupted());
    }
  }
}
