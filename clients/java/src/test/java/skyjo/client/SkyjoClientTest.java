package skyjo.client;

import static io.grpc.Status.Code.INVALID_ARGUMENT;
import static io.grpc.Status.Code.NOT_FOUND;
import static io.grpc.Status.Code.PERMISSION_DENIED;
import static io.grpc.Status.Code.UNAUTHENTICATED;
import static io.grpc.Status.Code.UNAVAILABLE;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static skyjo.client.Line.API_KEY;
import static skyjo.client.Line.TWO_PEOPLE;
import static skyjo.client.Line.assertFails;

import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import org.junit.jupiter.api.Test;
import skyjo.v1.DeleteGameRequest;
import skyjo.v1.GameServiceGrpc;
import skyjo.v1.ListGamesRequest;

class SkyjoClientTest {
  @BothWays
  void refusalsCarryStatusReasonMessageAndMetadata(boolean session) {
    try (var line = new Line("shared", session)) {
      var tap = new Tap();
      var seat = line.client(line.settings(API_KEY).intercept(tap)).seat("", "");
      var failure = assertFails(INVALID_ARGUMENT, "INVALID_FIELD", seat::view);
      assertEquals("game_id", failure.metadata().get("field"));
      assertTrue(failure.getMessage().contains("game_id"));
      assertTrue(failure.toString().endsWith("INVALID_FIELD: " + failure.getMessage()));
      assertEquals(1, tap.attempts.get());
    }
  }

  @BothWays
  void eachClientActsWithItsOwnCredential(boolean session) {
    try (var line = new Line("shared", session)) {
      var game = line.newGame();
      var ana = line.client(game.ana() + "\r\n");
      assertEquals("ana", ana.seat(game.id(), "").view().getViewerId());
      assertFails(PERMISSION_DENIED, "NOT_ALLOWED", ana.seat(game.id(), "ben")::view);
      assertFails(UNAUTHENTICATED, "BAD_CREDENTIAL", line.client("").seat(game.id(), "")::view);
    }
  }

  @Test
  void badSettingsAreRefusedWithoutShowingTheCredential() {
    var builder = SkyjoClient.builder("127.0.0.1:1");
    var refusal = assertThrows(IllegalArgumentException.class, () -> builder.credential("a\nb"));
    assertEquals("The credential must be printable ASCII, without spaces", refusal.getMessage());
    assertThrows(IllegalArgumentException.class, () -> builder.timeout(Duration.ZERO));
  }

  @Test
  void everyRpcHasItsMethod() {
    var methods = Arrays.stream(SkyjoClient.class.getMethods()).map(m -> m.getName()).toList();
    for (var rpc : GameServiceGrpc.getServiceDescriptor().getMethods()) {
      assertTrue(methods.stream().anyMatch(rpc.getBareMethodName()::equalsIgnoreCase), "" + rpc);
    }
  }

  @Test
  void answersMayBeLargerThanFourMebibytes() {
    try (var line = new Line("long-pages")) {
      var request = TWO_PEOPLE.toBuilder();
      for (int i = 0; i < 16; i++) {
        request.putLabels("label" + i, "🂠".repeat(256));
      }
      for (int i = 0; i < 260; i++) {
        line.host.createGame(request.build());
      }
      var page = line.host.listGames(ListGamesRequest.newBuilder().setPageSize(1000).build());
      assertTrue(page.getSerializedSize() > 4 << 20);
    }
  }

  @BothWays
  void deletedGamesAreGone(boolean session) {
    try (var line = new Line("shared", session)) {
      String id = line.newGame().id();
      line.host.deleteGame(DeleteGameRequest.newBuilder().setGameId(id).build());
      assertFails(NOT_FOUND, "GAME_NOT_FOUND", line.host.seat(id, "ana")::view);
    }
  }

  @BothWays
  void interceptorsSeeEveryAttempt(boolean session) {
    try (var line = new Line("shared", session)) {
      var tap = new Tap();
      var seat = line.client(line.settings(API_KEY).intercept(tap)).seat(line.newGame().id(), "");
      line.act("lose_reply");
      seat.view();
      assertEquals(2, tap.attempts.get());
    }
  }

  @Test
  void tlsTrustsTheGivenAuthorityAndNoOther() throws IOException {
    try (var line = new Line("tls")) {
      for (boolean session : new boolean[] {false, true}) {
        var settings = line.settings(API_KEY).session(session);
        var trusting = line.client(settings.tls(Path.of(System.getenv("TEST_CA"))));
        String id = trusting.createGame(TWO_PEOPLE).getGame().getGameId();
        assertEquals(1, trusting.seat(id, "").view().getVersion());

        // With an hour for retries, only an error that is not retried comes within the test's time.
        var wary = line.client(settings.tls().timeout(Duration.ofHours(1)));
        assertFails(UNAVAILABLE, "", wary.seat(id, "")::view);
      }
    }
  }

  @BothWays
  void closingTheClientEndsItsWatchesAndCalls(boolean session) {
    try (var line = new Line("shared", session)) {
      var game = line.newGame();
      var client = line.client(line.settings(game.ana()).timeout(Duration.ofHours(1)));
      var updates = client.watchGame(game.watch()).iterator();
      updates.next();
      client.close();
      assertFails(UNAVAILABLE, "", updates::next);
      assertFails(UNAVAILABLE, "", client.seat(game.id(), "")::view);
    }
  }
}
