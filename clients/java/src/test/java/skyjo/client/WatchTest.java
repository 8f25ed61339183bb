package skyjo.client;

import static io.grpc.Status.Code.DEADLINE_EXCEEDED;
import static io.grpc.Status.Code.OUT_OF_RANGE;
import static io.grpc.Status.Code.RESOURCE_EXHAUSTED;
import static io.grpc.Status.Code.UNAUTHENTICATED;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static skyjo.client.Line.API_KEY;
import static skyjo.client.Line.assertFails;
import static skyjo.client.Line.reveal;

import java.time.Duration;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import skyjo.v1.IssueTokenRequest;
import skyjo.v1.Phase;
import skyjo.v1.WatchResultsRequest;

class WatchTest {
  @BothWays
  void resumesAndRepeatsNothing(boolean session) {
    try (var line = new Line("shared", session)) {
      var game = line.newGame();
      var updates = line.host.watchGame(game.watch()).iterator();
      assertEquals(1, updates.next().getGame().getVersion());
      line.act("cut");
      line.afterNextCall(() -> line.abort(game));
      assertEquals(2, updates.next().getGame().getVersion());
      assertFalse(updates.hasNext());
    }
  }

  @BothWays
  void failsIfItIsAheadOfTheStoreEvenIfItMayWaitForEver(boolean session) {
    try (var line = new Line("shared", session)) {
      var client = line.client(line.settings(API_KEY).timeout(SkyjoClient.FOREVER));
      var ahead = line.newGame().watch().toBuilder().setAfterVersion(2).build();
      assertFails(OUT_OF_RANGE, "VERSION_AHEAD", client.watchGame(ahead).iterator()::next);
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"shared", "aging"})
  void noticesThatItsConnectionIsDead(String kind) {
    try (var line = new Line(kind)) {
      var game = line.newGame();
      var watches =
          line.hostsBothWays().stream().map(host -> host.watchGame(game.watch())).toList();
      watches.forEach(watch -> watch.iterator().next());
      if (kind.equals("aging")) {
        line.act("grow_old");
      }
      line.act("go_silent");
      line.client(game.ana()).seat(game.id(), "").move(reveal(0));
      watches.forEach(watch -> assertEquals(2, watch.iterator().next().getGame().getVersion()));
    }
  }

  @BothWays
  void givesUpIfItIsNotAnswered(boolean session) {
    try (var line = new Line("shared", session)) {
      var game = line.newGame();
      var client = line.client(line.settings(game.spectator()).timeout(Duration.ofSeconds(1)));
      line.act("go_deaf");
      assertFails(DEADLINE_EXCEEDED, "", client.watchGame(game.watch()).iterator()::next);
    }
  }

  @BothWays
  void givesUpIfItIsAlwaysRefused(boolean session) {
    try (var line = new Line("strict", session)) {
      var game = line.newGame();
      line.client(game.spectator()).watchGame(game.watch()).iterator().next();
      var client = line.client(line.settings(game.spectator()).timeout(Duration.ofSeconds(8)));
      var oneTooMany = client.watchGame(game.watch());
      var refusal = assertFails(RESOURCE_EXHAUSTED, "RATE_LIMITED", oneTooMany.iterator()::next);
      assertFalse(refusal.retryAfter().isZero());
    }
  }

  @BothWays
  void endsWhenItsTokenIsReplaced(boolean session) {
    try (var line = new Line("shared", session)) {
      var game = line.newGame();
      var updates = line.client(game.spectator()).watchGame(game.watch()).iterator();
      updates.next();
      line.host.issueToken(
          IssueTokenRequest.newBuilder().setGameId(game.id()).setRotate(true).build());
      assertFails(UNAUTHENTICATED, "BAD_CREDENTIAL", updates::next);
      assertFalse(updates.hasNext());
    }
  }

  @BothWays
  void endsQuietlyWhenAnotherThreadClosesIt(boolean session) {
    try (var line = new Line("shared", session)) {
      var watch = line.host.watchGame(line.newGame().watch());
      watch.iterator().next();
      line.act("cut");
      line.afterNextCall(watch::close);
      assertFalse(watch.iterator().hasNext());
    }
  }

  @Test
  void resultsResumeAfterRestartWithNoGapOrRepeat() {
    try (var line = new Line("own")) {
      var results = line.host.watchResults(WatchResultsRequest.getDefaultInstance()).iterator();
      assertEquals(line.abort(line.newGame()), results.next().getGame().getGameId());
      line.act("terminate");
      line.act("start");
      assertEquals(
          Set.of(line.abort(line.newGame()), line.abort(line.newGame())),
          Set.of(results.next().getGame().getGameId(), results.next().getGame().getGameId()));
    }
  }

  @Test
  void getsItsWholeTimeoutForEachBreakAlsoIfItWasQuiet() {
    try (var line = new Line("own")) {
      var oncePassed = CompletableFuture.delayedExecutor(5, TimeUnit.SECONDS);
      line.afterNextCall(() -> oncePassed.execute(() -> {
        line.act("cut");
        line.abort(line.newGame());
      }));
      var client = line.client(line.settings(API_KEY).timeout(Duration.ofSeconds(5)));
      var results = client.watchResults(WatchResultsRequest.getDefaultInstance()).iterator();
      assertEquals(Phase.PHASE_ABORTED, results.next().getGame().getPhase());
    }
  }
}
