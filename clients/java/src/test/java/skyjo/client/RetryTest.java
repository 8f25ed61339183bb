package skyjo.client;

import static io.grpc.Status.Code.CANCELLED;
import static io.grpc.Status.Code.RESOURCE_EXHAUSTED;
import static io.grpc.Status.Code.UNAVAILABLE;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static skyjo.client.Line.API_KEY;
import static skyjo.client.Line.TWO_PEOPLE;
import static skyjo.client.Line.assertFails;
import static skyjo.client.Line.reveal;

import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import skyjo.v1.GameSummary;
import skyjo.v1.IssueTokenRequest;
import skyjo.v1.ListGamesRequest;
import skyjo.v1.MakeMoveRequest;

class RetryTest {
  @ParameterizedTest
  @CsvSource({
      "lose_reply, PT1M, false", "reset_reply, PT1M, false", "end_reply, PT1M, false",
      "lose_reply, PT1M, true", "reset_reply, PT1M, true", "end_reply, PT1M, true",
      "delay_reply, PT2S, false", "delay_reply, PT2S, true"})
  void moveWhoseReplyGoesMissingIsMadeOnce(String fault, Duration patience, boolean session) {
    try (var line = new Line("shared", session)) {
      var game = line.newGame();
      var ana = line.client(line.settings(game.ana()).attemptTimeout(patience)).seat(game.id(), "");
      line.act(fault);
      var moved = ana.move(reveal(0));
      assertTrue(moved.getDuplicate());
      assertEquals(2, moved.getGame().getVersion());
      assertEquals(3, ana.move(reveal(1)).getGame().getVersion());
    }
  }

  @Test
  void creationWhoseReplyIsLostMakesOneGame() {
    try (var line = new Line("own")) {
      line.act("lose_reply");
      var created = line.host.createGame(TWO_PEOPLE);
      assertEquals(2, line.calls());
      assertTrue(created.getDuplicate());
      var games = line.host.listGames(ListGamesRequest.getDefaultInstance()).getGamesList();
      var ids = games.stream().map(GameSummary::getGameId).toList();
      assertEquals(List.of(created.getGame().getGameId()), ids);
    }
  }

  @BothWays
  void theCallersOwnIdsAreKept(boolean session) {
    try (var line = new Line("shared", session)) {
      String id = "match-" + session;
      var created = line.host.createGame(TWO_PEOPLE.toBuilder().setGameId(id).build());
      assertEquals(id, created.getGame().getGameId());
      var move = MakeMoveRequest.newBuilder()
          .setGameId(id).setPlayerId("ana").setMove(reveal(0)).setRequestId("first").build();
      assertFalse(line.host.makeMove(move).getDuplicate());
      assertTrue(line.host.makeMove(move).getDuplicate());
    }
  }

  @Test
  void rotationWhoseReplyIsLostIsNotRepeated() {
    try (var line = new Line("shared")) {
      var game = line.newGame();
      var request = IssueTokenRequest.newBuilder().setGameId(game.id());
      line.act("lose_reply");
      assertEquals(game.spectator(), line.host.issueToken(request.build()).getToken());
      int before = line.calls();
      line.act("lose_reply");
      assertFails(UNAVAILABLE, "", () -> line.host.issueToken(request.setRotate(true).build()));
      assertEquals(before + 1, line.calls());
    }
  }

  @BothWays
  void rateLimitsAreWaitedOutForAsLongAsTheServerAsks(boolean session) {
    try (var line = new Line("strict", session)) {
      var game = line.newGame();
      var tap = new Tap();
      var ana = line.client(line.settings(game.ana()).intercept(tap)).seat(game.id(), "");
      for (int i = 0; i < 3; i++) {
        ana.view();
      }
      assertTrue(tap.attempts.get() <= 5, "no view is refused twice");
    }
  }

  @BothWays
  void requestThatIsTooLargeIsNotRepeated(boolean session) {
    try (var line = new Line("shared", session)) {
      var tap = new Tap();
      var seat = line.client(line.settings(API_KEY).intercept(tap)).seat("x".repeat(70_000), "");
      assertFails(RESOURCE_EXHAUSTED, "REQUEST_TOO_LARGE", seat::view);
      assertEquals(1, tap.attempts.get());
    }
  }

  @BothWays
  void retriesEndWithTheTimeout(boolean session) {
    try (var line = new Line("shared", session)) {
      line.act("refuse");
      var hasty = line.client(line.settings(API_KEY).timeout(Duration.ofSeconds(5)));
      assertFails(UNAVAILABLE, "", hasty.seat("any", "")::view);
      assertFails(UNAVAILABLE, "", hasty.seat("any", "").watch().iterator()::next);
    }
  }

  @BothWays
  void interruptsEndCallsAndWatchesAndAreKept(boolean session) {
    try (var line = new Line("shared", session)) {
      line.act("go_deaf");
      line.afterNextCall(Thread.currentThread()::interrupt);
      assertFails(CANCELLED, "", line.host.seat("any", "")::view);
      assertFails(CANCELLED, "", line.host.seat("any", "").watch().iterator()::next);
      assertTrue(Thread.interrupted());
    }
  }
}
