package skyjo.client;

import java.util.Optional;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import skyjo.v1.BotLevel;
import skyjo.v1.GameView;
import skyjo.v1.GetGameRequest;
import skyjo.v1.LeaveGameRequest;
import skyjo.v1.MakeMoveRequest;
import skyjo.v1.MakeMoveResponse;
import skyjo.v1.Move;
import skyjo.v1.SetAwayRequest;
import skyjo.v1.SuggestMoveRequest;
import skyjo.v1.WatchGameRequest;
import skyjo.v1.WatchGameResponse;

/**
 * Plays for one player of one game. It is thread-safe.
 *
 * <p>It sends each move with the version of the last view that it returned, so that the server
 * refuses a move that was chosen for an earlier decision.
 */
public final class SeatClient {
  private final SkyjoClient client;
  private final String gameId;
  private final String playerId;
  private volatile int seenVersion;

  SeatClient(SkyjoClient client, String gameId, String playerId) {
    this.client = client;
    this.gameId = gameId;
    this.playerId = playerId;
  }

  /** Returns the table as the player sees it now. */
  public GameView view() {
    var request = GetGameRequest.newBuilder().setGameId(gameId).setPlayerId(playerId);
    return markSeen(client.getGame(request.build()).getGame());
  }

  /**
   * Returns the table as the player saw it at a version. It does not count as the last view: moves
   * and {@link #turns} go on as before.
   */
  public GameView viewAt(int version) {
    var request = GetGameRequest.newBuilder().setGameId(gameId).setPlayerId(playerId);
    return client.getGame(request.setAtVersion(version).build()).getGame();
  }

  /** Makes a move at most once, however often it has to be sent. */
  public MakeMoveResponse move(Move move) {
    var request = MakeMoveRequest.newBuilder().setGameId(gameId).setPlayerId(playerId);
    var response = client.makeMove(request.setMove(move).setSeenVersion(seenVersion).build());
    markSeen(response.getGame());
    return response;
  }

  /** Returns the move that a bot of this level would make now. */
  public Move suggest(BotLevel level) {
    var request = SuggestMoveRequest.newBuilder().setGameId(gameId).setPlayerId(playerId);
    return client.suggestMove(request.setLevel(level).build()).getMove();
  }

  /** Returns the move that a bot of this level would have made at a version. */
  public Move suggestAt(BotLevel level, int version) {
    var request = SuggestMoveRequest.newBuilder().setGameId(gameId).setPlayerId(playerId);
    return client.suggestMove(request.setLevel(level).setAtVersion(version).build()).getMove();
  }

  /** Lets a bot play the seat until {@link #comeBack}. */
  public GameView goAway() {
    return setAway(true);
  }

  /** Takes the seat back from the bot that stood in. */
  public GameView comeBack() {
    return setAway(false);
  }

  /** Gives the seat to a bot for good. */
  public GameView leave() {
    var request = LeaveGameRequest.newBuilder().setGameId(gameId).setPlayerId(playerId);
    return markSeen(client.leaveGame(request.build()).getGame());
  }

  /**
   * Follows the game as this player, from the present on.
   *
   * <p>The answer to a move can overtake the watch. An update then comes with its events but
   * without its game, so that no move is chosen from a table that is known to be out of date.
   */
  public Watch<WatchGameResponse> watch() {
    var started = new AtomicBoolean();
    return client.watchGame(watchRequest(), Optional::of, update -> {
      // The first view is always kept: a failover can take the game back to an earlier version.
      if (started.getAndSet(true) && update.getGame().getVersion() < seenVersion) {
        return update.toBuilder().clearGame().build();
      }
      if (update.hasGame()) {
        markSeen(update.getGame());
      }
      return update;
    });
  }

  /**
   * Returns each view in which the player has a move to make, until the game is over.
   *
   * <p>There is none in a pause or while the player is away. Afterwards, a move that is still due
   * is offered again.
   */
  public Watch<GameView> turns() {
    var before = new AtomicInteger(seenVersion);
    var offered = new AtomicBoolean();
    return client.watchGame(watchRequest(), update -> {
      var view = update.getGame();
      if (view.getVersion() < before.getAndSet(0)) {
        markSeen(view); // A failover has taken the game back.
      }
      offered.set(offered.get() && keepsDecision(update));
      // An answer can overtake the watch, whose view then offers moves that are no longer possible.
      if (offered.get() || view.getLegalMovesCount() == 0 || view.getVersion() < seenVersion) {
        return Optional.empty();
      }
      offered.set(true);
      return Optional.of(view);
    }, this::markSeen);
  }

  /** Whether the viewer is still to move, and only a clock, presence or who else is away is new. */
  private static boolean keepsDecision(WatchGameResponse update) {
    var view = update.getGame();
    return view.getLegalMovesCount() > 0 && update.getEventsList().stream().allMatch(event ->
        event.hasTimeAdded() || (event.hasPlayerAway() || event.hasPlayerReturned())
            && !event.getPlayerId().equals(view.getViewerId()));
  }

  private WatchGameRequest watchRequest() {
    return WatchGameRequest.newBuilder().setGameId(gameId).setPlayerId(playerId).build();
  }

  private GameView setAway(boolean away) {
    var request = SetAwayRequest.newBuilder().setGameId(gameId).setPlayerId(playerId);
    return markSeen(client.setAway(request.setAway(away).build()).getGame());
  }

  private GameView markSeen(GameView view) {
    seenVersion = view.getVersion();
    return view;
  }
}
