package skyjo.client;

import static io.grpc.Status.Code.ABORTED;
import static io.grpc.Status.Code.INVALID_ARGUMENT;
import static io.grpc.Status.Code.OUT_OF_RANGE;
import static io.grpc.Status.Code.PERMISSION_DENIED;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static skyjo.client.Line.DRAW;
import static skyjo.client.Line.TWO_PEOPLE;
import static skyjo.client.Line.assertFails;
import static skyjo.client.Line.reveal;

import com.google.protobuf.Duration;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import skyjo.v1.AbortGameRequest;
import skyjo.v1.BotLevel;
import skyjo.v1.GameSummary;
import skyjo.v1.GetRecordRequest;
import skyjo.v1.ListGamesRequest;
import skyjo.v1.ListResultsRequest;
import skyjo.v1.ListTurnsRequest;
import skyjo.v1.Turn;
import skyjo.v1.WatchResultsRequest;
import skyjo.v1.WatchTurnsRequest;

class BackendTest {
  /** The game waits only for this player, and so puts one entry into the feed of turns. */
  private static String gameAgainstBot(Line line, String player) {
    var request = TWO_PEOPLE.toBuilder().setNotifyAfter(Duration.getDefaultInstance());
    request.getPlayersBuilder(0).setPlayerId(player);
    request.getPlayersBuilder(1).setPlayerId("bot").setBot(BotLevel.BOT_LEVEL_EASY);
    return line.host.createGame(request.build()).getGame().getGameId();
  }

  @Test
  void feedOfTurnsResumesAfterRestartAndSharesItsCursorsWithItsPages() {
    try (var line = new Line("own")) {
      var feed = line.host.watchTurns(WatchTurnsRequest.getDefaultInstance()).iterator();
      var turns = new ArrayList<Turn>();
      for (String player : List.of("ana", "ben", "cleo")) {
        if (player.equals("cleo")) {
          line.act("terminate");
          line.act("start");
        }
        String id = gameAgainstBot(line, player);
        var turn = feed.next().getTurn();
        assertEquals(id + " " + player, turn.getGame().getGameId() + " " + turn.getPlayerId());
        turns.add(turn);
      }

      line.act("lose_reply");
      var page = line.host.listTurns(
          ListTurnsRequest.newBuilder().setCursor(turns.get(0).getCursor()).setPageSize(1).build());
      assertEquals(1, page.getTurnsCount());
      assertEquals(turns.get(1).getId(), page.getTurns(0).getId());
      assertTrue(page.getHasMore());
      var rest = line.host.watchTurns(
          WatchTurnsRequest.newBuilder().setCursor(page.getTurns(0).getCursor()).build());
      assertEquals(turns.get(2).getId(), rest.iterator().next().getTurn().getId());
    }
  }

  @Test
  void pagesOfResultsGiveCursorsForTheWatch() {
    try (var line = new Line("own")) {
      final String first = line.abort(line.newGame());
      // Waits until it is in the feed.
      line.host.watchResults(WatchResultsRequest.getDefaultInstance()).iterator().next();
      line.act("lose_reply");
      var page = line.host.listResults(ListResultsRequest.getDefaultInstance());
      assertEquals(first, page.getResults(0).getGame().getGameId());
      assertEquals(1, page.getResultsCount());
      var rest = line.host.watchResults(
          WatchResultsRequest.newBuilder().setCursor(page.getResults(0).getCursor()).build());
      assertEquals(line.abort(line.newGame()), rest.iterator().next().getGame().getGameId());
    }
  }

  @Test
  void listsTheGamesOfOnePlayer() {
    try (var line = new Line("shared")) {
      line.newGame();
      String id = gameAgainstBot(line, "listed");
      var page = line.host.listGames(ListGamesRequest.newBuilder().setPlayerId("listed").build());
      assertEquals(List.of(id), page.getGamesList().stream().map(GameSummary::getGameId).toList());
    }
  }

  @Test
  void onlyTheHostLearnsSealedSeeds() {
    try (var line = new Line("shared")) {
      var created = line.host.createGame(
          TWO_PEOPLE.toBuilder().setSeed("5eed".repeat(8)).setSealDeal(true).build());
      String id = created.getGame().getGameId();
      line.host.abortGame(AbortGameRequest.newBuilder().setGameId(id).build());
      var ana = line.client(created.getSeatTokensOrThrow("ana"));
      var record = GetRecordRequest.newBuilder().setGameId(id).build();
      assertEquals(
          "5eed".repeat(8), line.host.getRecord(record).getRecord().getOutcome().getSeed());
      assertEquals("", ana.getRecord(record).getRecord().getOutcome().getSeed());
    }
  }

  @BothWays
  void thePastIsWhatThePlayerSawAndWasAdvised(boolean session) {
    try (var line = new Line("shared", session)) {
      var level = BotLevel.BOT_LEVEL_NORMAL;
      var ana = line.host.seat(line.newGame().id(), "ana");
      final var view = ana.view().toBuilder().clearServerTime().clearDeadline().build();
      final var advice = ana.suggest(level);
      ana.move(reveal(0));
      ana.move(reveal(1));

      assertEquals(view, ana.viewAt(1));
      assertEquals(advice, ana.suggestAt(level, 1));
      assertFails(INVALID_ARGUMENT, "INVALID_FIELD", () -> ana.viewAt(0));
      assertFails(INVALID_ARGUMENT, "INVALID_FIELD", () -> ana.suggestAt(level, 0));
      assertFails(OUT_OF_RANGE, "VERSION_AHEAD", () -> ana.viewAt(4));
    }
  }

  @BothWays
  void viewsOfThePastChangeNeitherMovesNorTurns(boolean session) {
    try (var line = new Line("shared", session)) {
      var game = line.newGame();
      String id = game.id();
      for (String player : List.of("ana", "ben")) {
        line.host.seat(id, player).move(reveal(0));
        line.host.seat(id, player).move(reveal(1));
      }
      String starter = line.host.seat(id, "").view().getCurrentPlayerId();
      var seat = line.host.seat(id, starter);
      var turns = seat.turns().iterator();
      assertEquals(5, turns.next().getVersion());
      var updates = line.host.watchGame(game.watch()).iterator();
      updates.next();
      seat.viewAt(1);
      var holding = seat.move(DRAW).getGame();
      updates.next(); // Once the server has told this watcher of version 6, it has told turns too.

      var view = line.host.seat(id, starter).move(holding.getLegalMoves(0)).getGame();
      var other = line.host.seat(id, view.getCurrentPlayerId());
      other.move(other.move(DRAW).getGame().getLegalMoves(0));
      seat.viewAt(9);
      assertFails(ABORTED, "STALE_VERSION", () -> seat.move(DRAW));
      assertEquals(6, turns.next().getVersion());
    }
  }

  @BothWays
  void readOnlyKeysReadAndChangeNothing(boolean session) {
    try (var line = new Line("shared", session)) {
      var reader = line.client(System.getenv("TEST_READ_KEY"));
      var ana = reader.seat(gameAgainstBot(line, "ana"), "ana");
      var view = ana.watch().iterator().next().getGame();
      assertTrue(reader.watchTurns(WatchTurnsRequest.getDefaultInstance()).iterator().hasNext());
      assertFails(PERMISSION_DENIED, "NOT_ALLOWED", () -> ana.move(view.getLegalMoves(0)));
      assertFails(PERMISSION_DENIED, "NOT_ALLOWED", () -> reader.createGame(TWO_PEOPLE));
      assertEquals(view.getLegalMovesList(), ana.view().getLegalMovesList());
    }
  }
}
