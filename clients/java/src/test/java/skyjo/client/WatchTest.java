package skyjo.client;

import static io.grpc.Status.Code.ABORTED;
import static io.grpc.Status.Code.UNAUTHENTICATED;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static skyjo.client.Line.DRAW;
import static skyjo.client.Line.assertFails;
import static skyjo.client.Line.reveal;

import java.util.Map;
import skyjo.v1.IssueTokenRequest;

/** What is Java's own in a watch: an iterator that reads ahead, and closing from another thread. */
class WatchTest {
  @BothWays
  void hasNothingMoreAfterItHasThrown(boolean session) {
    try (var line = new Line(session)) {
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
    try (var line = new Line(session)) {
      var watch = line.host.watchGame(line.newGame().watch());
      watch.iterator().next();
      line.act("cut");
      line.afterNextCall(watch::close);
      assertFalse(watch.iterator().hasNext());
    }
  }

  @BothWays
  void viewThatIsOnlyReadAheadDoesNotCountAsSeen(boolean session) {
    try (var line = new Line(session)) {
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
    }
  }

  @BothWays
  void watchWithholdsTablesThatMovesHaveOvertaken(boolean session) {
    try (var line = new Line(session)) {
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
}
