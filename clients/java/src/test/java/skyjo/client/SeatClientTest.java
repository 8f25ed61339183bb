package skyjo.client;

import static io.grpc.Status.Code.ABORTED;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static skyjo.client.Line.DRAW;
import static skyjo.client.Line.TWO_PEOPLE;
import static skyjo.client.Line.assertFails;
import static skyjo.client.Line.reveal;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import skyjo.v1.BotLevel;
import skyjo.v1.Clearing;
import skyjo.v1.Event;
import skyjo.v1.GameView;
import skyjo.v1.GetRecordRequest;
import skyjo.v1.ListEventsRequest;
import skyjo.v1.Phase;
import skyjo.v1.RowCleared;

class SeatClientTest {
  @BothWays
  void playsWholeGameThroughCrashAndRestart(boolean session) {
    try (var line = new Line("own", session)) {
      var request = TWO_PEOPLE.toBuilder().setSeed("a whole game");
      request.getRulesBuilder().setHints(true);
      request.getPlayersBuilder(1).setBot(BotLevel.BOT_LEVEL_EASY);
      var created = line.host.createGame(request.build());
      String id = created.getGame().getGameId();
      var client = line.client(created.getSeatTokensOrThrow("ana"));
      var ana = client.seat(id, "");

      var stops = Map.of(5, "kill", 15, "terminate");
      var views = new ArrayList<GameView>();
      var events = new ArrayList<Event>();
      int moves = 0;
      for (var update : ana.watch()) {
        views.add(update.getGame());
        events.addAll(update.getEventsList());
        if (update.getGame().getLegalMovesCount() > 0) {
          var move = ana.suggest(BotLevel.BOT_LEVEL_NORMAL);
          if (stops.containsKey(moves)) {
            line.act(stops.get(moves));
            new Thread(() -> line.act("start")).start();
          }
          ana.move(move);
          moves++;
        }
      }

      assertEquals(Phase.PHASE_FINISHED, views.get(views.size() - 1).getPhase());
      assertTrue(moves > 15);
      var history = ListEventsRequest.newBuilder()
          .setGameId(id).setAfterVersion(views.get(0).getVersion()).setPageSize(1000);
      assertEquals(client.listEvents(history.build()).getEventsList(), events);
      var record = client.getRecord(GetRecordRequest.newBuilder().setGameId(id).build());
      var steps = record.getRecord().getStepsList().stream();
      assertEquals(moves, steps.filter(step -> step.getPlayerId().equals("ana")).count());
    }
  }

  @BothWays
  void playsGameWithHouseRulesToItsEnd(boolean session) {
    try (var line = new Line("shared", session)) {
      var request = TWO_PEOPLE.toBuilder().setSeed("house rules");
      request.getPlayersBuilder(1).setBot(BotLevel.BOT_LEVEL_EASY);
      request.getRulesBuilder().setMaxRounds(1).setRows(2).setColumns(3).setOpeningCards(3)
          .setClearing(Clearing.CLEARING_COLUMNS_AND_ROWS);
      request.addDecksBuilder().addAllCards(List.of(1, 2, 3, 7, 7, 7));
      var ana = line.host.seat(line.host.createGame(request.build()).getGame().getGameId(), "ana");

      var events = new ArrayList<Event>();
      for (var update : ana.watch()) {
        events.addAll(update.getEventsList());
        var moves = update.getGame().getLegalMovesList();
        if (!moves.isEmpty()) {
          ana.move(moves.get(moves.size() - 1));
        }
      }

      assertEquals(Phase.PHASE_FINISHED, ana.view().getPhase());
      var sevens = RowCleared.newBuilder().setRow(1).setValue(7).build();
      assertTrue(events.stream().map(Event::getRowCleared).anyMatch(sevens::equals));
    }
  }

  @BothWays
  void movesCarryTheVersionOfTheLastViewHandedOut(boolean session) {
    try (var line = new Line("shared", session)) {
      String id = line.newGame().id();
      var seats = Map.of("ana", line.host.seat(id, "ana"), "ben", line.host.seat(id, "ben"));
      var watches = seats.values().stream().map(seat -> seat.watch().iterator()).toList();
      watches.forEach(updates -> updates.next());
      for (String player : seats.keySet()) {
        line.host.seat(id, player).move(reveal(0));
        line.host.seat(id, player).move(reveal(1));
      }

      // The watches have read new tables, but have not handed them out.
      watches.forEach(updates -> assertTrue(updates.hasNext()));
      var starter = seats.get(line.host.seat(id, "").view().getCurrentPlayerId());
      var failure = assertFails(ABORTED, "STALE_VERSION", () -> starter.move(DRAW));
      assertEquals("5", failure.metadata().get("version"));
      starter.view();
      var holding = starter.move(DRAW).getGame();
      assertEquals(7, starter.move(holding.getLegalMoves(0)).getGame().getVersion());
    }
  }

  @BothWays
  void watchWithholdsTablesThatMovesHaveOvertaken(boolean session) {
    try (var line = new Line("shared", session)) {
      var ana = line.host.seat(line.newGame().id(), "ana");
      var updates = ana.watch().iterator();
      updates.next();
      ana.move(reveal(0));
      assertTrue(updates.hasNext());
      ana.move(reveal(1));

      var overtaken = updates.next();
      assertFalse(overtaken.hasGame());
      assertEquals(2, overtaken.getEvents(0).getVersion());
      assertEquals(3, updates.next().getGame().getVersion());
    }
  }

  @Test
  void leavingHandsTheSeatOver() {
    try (var line = new Line("shared")) {
      var game = line.newGame();
      assertTrue(line.client(game.ana()).seat(game.id(), "").leave().getPlayers(0).getForfeited());
    }
  }
}
