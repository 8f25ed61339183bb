package skyjo.client;

import static io.grpc.Status.Code.FAILED_PRECONDITION;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static skyjo.client.Line.DRAW;
import static skyjo.client.Line.TWO_PEOPLE;
import static skyjo.client.Line.assertFails;
import static skyjo.client.Line.reveal;

import com.google.protobuf.Duration;
import java.util.List;
import java.util.function.Predicate;
import org.junit.jupiter.api.Test;
import skyjo.v1.BotLevel;
import skyjo.v1.GameView;
import skyjo.v1.GetGameRequest;
import skyjo.v1.GetGameResponse;
import skyjo.v1.LeaveGameRequest;
import skyjo.v1.LeaveReason;
import skyjo.v1.OnLeave;
import skyjo.v1.OnMaxTimeouts;
import skyjo.v1.Phase;
import skyjo.v1.Rules;
import skyjo.v1.SetPausedRequest;

/** Players who are away or not connected, pauses, and outages. */
class AbsenceTest {
  private record FirstTurn(String player, String other) {}

  @BothWays
  void removingPlayersCanEndTheGameAndItsTurns(boolean session) {
    try (var line = new Line("shared", session)) {
      String id = gameWith(line, Rules.newBuilder().setOnLeave(OnLeave.ON_LEAVE_FORFEIT));
      var turns = line.host.seat(id, "ana").turns().iterator();
      turns.next();
      var removal = LeaveGameRequest.newBuilder().setGameId(id).setPlayerId("ben").setRemove(true);
      var table = line.host.leaveGame(removal.build()).getGame();
      assertEquals(LeaveReason.LEAVE_REASON_REMOVED, table.getPlayers(1).getLeaveReason());
      assertFalse(turns.hasNext());
    }
  }

  @Test
  void goingAwayAndPausingAreSentAgainAfterLostReplies() {
    try (var line = new Line("shared")) {
      String id = line.newGame().id();
      line.act("lose_reply");
      assertEquals(2, setPaused(line, id, true).getVersion());
      line.act("lose_reply");
      assertEquals(3, line.host.seat(id, "ana").goAway().getVersion());
      assertEquals(5, line.calls());
    }
  }

  @BothWays
  void theMoveAfterComingBackIsNotStale(boolean session) {
    try (var line = new Line("shared", session)) {
      String id = line.newGame().id();
      var turn = playOpening(line, id);
      var seat = line.host.seat(id, turn.player());
      seat.view();
      line.host.seat(id, turn.player()).move(DRAW);
      line.host.seat(id, turn.other()).goAway(); // With everyone away, no bot moves.
      line.host.seat(id, turn.player()).goAway();
      assertEquals(10, seat.move(seat.comeBack().getLegalMoves(0)).getEvents(0).getVersion());
    }
  }

  @BothWays
  void turnsOffersTheMoveAgainAfterPause(boolean session) {
    try (var line = new Line("shared", session)) {
      String id = line.newGame().id();
      var ana = line.host.seat(id, "ana");
      var turns = ana.turns().iterator();
      var move = turns.next().getLegalMoves(0);
      setPaused(line, id, true);
      assertFails(FAILED_PRECONDITION, "GAME_PAUSED", () -> ana.move(move));
      setPaused(line, id, false);
      assertEquals(3, turns.next().getVersion());
      assertEquals(4, ana.move(move).getGame().getVersion());
    }
  }

  @BothWays
  void turnsGoesOnWhenPlayersWhoTimedOutComeBack(boolean session) throws InterruptedException {
    try (var line = new Line("shared", session)) {
      line.newGame(); // The first call is slow, and must not use up the game's clock.
      var request = TWO_PEOPLE.toBuilder();
      request.getPlayersBuilder(1).setBot(BotLevel.BOT_LEVEL_EASY);
      request.getRulesBuilder().setOpeningTimeout(Duration.newBuilder().setSeconds(5))
          .setMaxTimeouts(1).setOnMaxTimeouts(OnMaxTimeouts.ON_MAX_TIMEOUTS_AWAY);
      String id = line.host.createGame(request.build()).getGame().getGameId();
      var ana = line.host.seat(id, "ana");
      var turns = ana.turns().iterator();
      var move = turns.next().getLegalMoves(0);
      waitUntil(line, id, now -> now.getGame().getPlayers(0).getAway());
      assertFails(FAILED_PRECONDITION, "SEAT_IS_BOT", () -> ana.move(move));
      ana.comeBack();
      var drawn = ana.move(turns.next().getLegalMoves(0));
      assertEquals(Phase.PHASE_HOLDING, drawn.getGame().getPhase());
    }
  }

  @BothWays
  void turnsSkipsTheViewsFromBeforeTheSeatWentAway(boolean session) {
    try (var line = new Line("shared", session)) {
      String id = line.newGame().id();
      var ana = line.host.seat(id, "ana");
      var turns = ana.turns().iterator();
      turns.next();
      line.host.seat(id, "ben").move(reveal(0));
      setPaused(line, id, true); // Or the bot would move.
      ana.goAway();
      line.host.seat(id, "ana").comeBack();
      setPaused(line, id, false);
      assertEquals(6, turns.next().getVersion());
    }
  }

  @BothWays
  void turnsRepeatsNoDecisionForPresenceOrForWhoElseIsAway(boolean session)
      throws InterruptedException {
    try (var line = new Line("shared", session)) {
      String id = gameWith(line, Rules.newBuilder().setPresence(true));
      var turn = playOpening(line, id);
      var turns = line.host.seat(id, turn.player()).turns().iterator();
      turns.next();
      var other = line.host.seat(id, turn.other());
      other.watch().iterator().next();
      waitUntil(line, id, now -> now.getPresence().getConnectedIdsCount() == 2);
      other.goAway();
      other.comeBack();
      line.host.seat(id, turn.player()).move(DRAW);
      assertEquals(Phase.PHASE_HOLDING, turns.next().getPhase());
    }
  }

  @BothWays
  void turnsOffersDecisionsWhoseFirstViewItSkipped(boolean session) {
    try (var line = new Line("shared", session)) {
      String id = line.newGame().id();
      var turn = playOpening(line, id);
      var seat = line.host.seat(id, turn.player());
      var turns = seat.turns().iterator();
      turns.next();
      seat.move(DRAW);
      line.host.seat(id, turn.other()).goAway();
      assertEquals(seat.view(), turns.next());
    }
  }

  @BothWays
  void watchTellsOfPresenceAlsoIfItChangedDuringBreak(boolean session) throws InterruptedException {
    try (var line = new Line("shared", session)) {
      String id = gameWith(line, Rules.newBuilder().setPresence(true));
      var updates = line.host.seat(id, "ana").watch().iterator();
      assertEquals(List.of("ana"), updates.next().getPresence().getConnectedIdsList());
      line.host.seat(id, "ben").watch().iterator().next();
      var update = updates.next();
      assertEquals(List.of("ana", "ben"), update.getPresence().getConnectedIdsList());
      assertEquals(1, update.getGame().getVersion());
      assertEquals(0, update.getEventsCount());

      line.act("cut");
      waitUntil(line, id, now -> now.getPresence().getConnectedIdsCount() == 0);
      assertEquals(List.of("ana"), updates.next().getPresence().getConnectedIdsList());
    }
  }

  @Test
  void resumedWatchTellsOfClocksThatAnOutageRestarted() throws InterruptedException {
    try (var line = new Line("own")) {
      line.newGame(); // The first call is slow, and must not use up the game's clock.
      var rules = Rules.newBuilder().setOpeningTimeout(Duration.newBuilder().setSeconds(5));
      String id = gameWith(line, rules);
      var watches = line.hostsBothWays().stream()
          .map(host -> host.seat(id, "ana").watch().iterator()).toList();
      final var before = watches.get(0).next().getGame().getDeadline();
      watches.get(1).next();
      line.act("kill");
      Thread.sleep(2000); // A shorter gap is no outage.
      line.act("start");
      waitUntil(line, id, now -> !now.getGame().getDeadline().equals(before));
      for (var updates : watches) {
        var update = updates.next();
        assertEquals(1, update.getGame().getVersion());
        assertEquals(0, update.getEventsCount());
        assertTrue(update.getGame().getDeadline().getSeconds() > before.getSeconds());
      }
    }
  }

  private static String gameWith(Line line, Rules.Builder rules) {
    var request = TWO_PEOPLE.toBuilder().setRules(rules);
    return line.host.createGame(request.build()).getGame().getGameId();
  }

  /** Takes a new game to version 5. */
  private static FirstTurn playOpening(Line line, String id) {
    for (String player : List.of("ana", "ben")) {
      line.host.seat(id, player).move(reveal(0));
      line.host.seat(id, player).move(reveal(1));
    }
    String starter = line.host.seat(id, "").view().getStarterId();
    return new FirstTurn(starter, starter.equals("ana") ? "ben" : "ana");
  }

  private static GameView setPaused(Line line, String id, boolean paused) {
    var request = SetPausedRequest.newBuilder().setGameId(id).setPaused(paused);
    return line.host.setPaused(request.build()).getGame();
  }

  private static void waitUntil(Line line, String id, Predicate<GetGameResponse> holds)
      throws InterruptedException {
    while (!holds.test(line.host.getGame(GetGameRequest.newBuilder().setGameId(id).build()))) {
      Thread.sleep(20);
    }
  }
}
