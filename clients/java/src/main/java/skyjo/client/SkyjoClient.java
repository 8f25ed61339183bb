package skyjo.client;

import io.grpc.ChannelCredentials;
import io.grpc.ClientInterceptor;
import io.grpc.Grpc;
import io.grpc.InsecureChannelCredentials;
import io.grpc.Metadata;
import io.grpc.TlsChannelCredentials;
import io.grpc.stub.MetadataUtils;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import skyjo.v1.AbortGameRequest;
import skyjo.v1.AbortGameResponse;
import skyjo.v1.AddTimeRequest;
import skyjo.v1.AddTimeResponse;
import skyjo.v1.CreateGameRequest;
import skyjo.v1.CreateGameResponse;
import skyjo.v1.DeleteGameRequest;
import skyjo.v1.DeleteGameResponse;
import skyjo.v1.GameServiceGrpc;
import skyjo.v1.GetGameRequest;
import skyjo.v1.GetGameResponse;
import skyjo.v1.GetRecordRequest;
import skyjo.v1.GetRecordResponse;
import skyjo.v1.IssueTokenRequest;
import skyjo.v1.IssueTokenResponse;
import skyjo.v1.LeaveGameRequest;
import skyjo.v1.LeaveGameResponse;
import skyjo.v1.ListEventsRequest;
import skyjo.v1.ListEventsResponse;
import skyjo.v1.ListGamesRequest;
import skyjo.v1.ListGamesResponse;
import skyjo.v1.ListResultsRequest;
import skyjo.v1.ListResultsResponse;
import skyjo.v1.ListTurnsRequest;
import skyjo.v1.ListTurnsResponse;
import skyjo.v1.MakeMoveRequest;
import skyjo.v1.MakeMoveResponse;
import skyjo.v1.SetAwayRequest;
import skyjo.v1.SetAwayResponse;
import skyjo.v1.SetPausedRequest;
import skyjo.v1.SetPausedResponse;
import skyjo.v1.SuggestMoveRequest;
import skyjo.v1.SuggestMoveResponse;
import skyjo.v1.WatchGameRequest;
import skyjo.v1.WatchGameResponse;
import skyjo.v1.WatchResultsRequest;
import skyjo.v1.WatchResultsResponse;
import skyjo.v1.WatchTurnsRequest;
import skyjo.v1.WatchTurnsResponse;

/**
 * Calls one Skyjo server with one credential. It is thread-safe.
 *
 * <p>A call blocks, is sent again while that is safe, and fails with a {@link SkyjoException}.
 */
public final class SkyjoClient implements AutoCloseable {
  /** As a {@link Builder#timeout}, makes calls and watches wait through any outage. */
  public static final Duration FOREVER = ChronoUnit.FOREVER.getDuration();

  static final Metadata.Key<String> AUTHORIZATION =
      Metadata.Key.of("authorization", Metadata.ASCII_STRING_MARSHALLER);

  private final Connection connection;

  private SkyjoClient(Connection connection) {
    this.connection = connection;
  }

  /** Starts a client for a target such as {@code localhost:50051}. */
  public static Builder builder(String target) {
    return new Builder(target);
  }

  /** Returns the handle for a player. With a seat token, {@code playerId} may be empty. */
  public SeatClient seat(String gameId, String playerId) {
    return new SeatClient(this, gameId, playerId);
  }

  /** Deals a new game. An empty {@code game_id} is filled in, so that retries make one game. */
  public CreateGameResponse createGame(CreateGameRequest request) {
    var withId = CreateGameRequest.newBuilder().setGameId(newId()).mergeFrom(request);
    return connection.call(GameServiceGrpc.getCreateGameMethod(), withId.build(), true);
  }

  /** Makes a move. An empty {@code request_id} is filled in, so that retries make one move. */
  public MakeMoveResponse makeMove(MakeMoveRequest request) {
    var withId = MakeMoveRequest.newBuilder().setRequestId(newId()).mergeFrom(request);
    return connection.call(GameServiceGrpc.getMakeMoveMethod(), withId.build(), true);
  }

  /** Adds time to a bank. An empty {@code request_id} is filled in, so that retries add it once. */
  public AddTimeResponse addTime(AddTimeRequest request) {
    var withId = AddTimeRequest.newBuilder().setRequestId(newId()).mergeFrom(request);
    return connection.call(GameServiceGrpc.getAddTimeMethod(), withId.build(), true);
  }

  /** Returns a token again, or replaces it. A replacement whose outcome is unknown fails. */
  public IssueTokenResponse issueToken(IssueTokenRequest request) {
    return connection.call(GameServiceGrpc.getIssueTokenMethod(), request, !request.getRotate());
  }

  /** Returns the table as one player, or the public, sees it or saw it at a version. */
  public GetGameResponse getGame(GetGameRequest request) {
    return connection.call(GameServiceGrpc.getGetGameMethod(), request, true);
  }

  /** Returns a page of a game's history, oldest first. */
  public ListEventsResponse listEvents(ListEventsRequest request) {
    return connection.call(GameServiceGrpc.getListEventsMethod(), request, true);
  }

  /** Returns the move that a bot would make in a player's place. */
  public SuggestMoveResponse suggestMove(SuggestMoveRequest request) {
    return connection.call(GameServiceGrpc.getSuggestMoveMethod(), request, true);
  }

  /** Gives up a seat for good. With {@code remove}, the host takes the player out. */
  public LeaveGameResponse leaveGame(LeaveGameRequest request) {
    return connection.call(GameServiceGrpc.getLeaveGameMethod(), request, true);
  }

  /** Lets a bot stand in for a player, or takes the seat back from it. */
  public SetAwayResponse setAway(SetAwayRequest request) {
    return connection.call(GameServiceGrpc.getSetAwayMethod(), request, true);
  }

  /** Pauses a game, or lets it go on. */
  public SetPausedResponse setPaused(SetPausedRequest request) {
    return connection.call(GameServiceGrpc.getSetPausedMethod(), request, true);
  }

  /** Ends a game with no winner. */
  public AbortGameResponse abortGame(AbortGameRequest request) {
    return connection.call(GameServiceGrpc.getAbortGameMethod(), request, true);
  }

  /** Removes a game and its history. */
  public DeleteGameResponse deleteGame(DeleteGameRequest request) {
    return connection.call(GameServiceGrpc.getDeleteGameMethod(), request, true);
  }

  /** Returns a page of the games in progress, or of one player's, which may include ended ones. */
  public ListGamesResponse listGames(ListGamesRequest request) {
    return connection.call(GameServiceGrpc.getListGamesMethod(), request, true);
  }

  /** Returns all that is needed to replay and check a game that is over. */
  public GetRecordResponse getRecord(GetRecordRequest request) {
    return connection.call(GameServiceGrpc.getGetRecordMethod(), request, true);
  }

  /** Follows a game until it is over. */
  public Watch<WatchGameResponse> watchGame(WatchGameRequest request) {
    return watchGame(request, Optional::of, UnaryOperator.identity());
  }

  <T> Watch<T> watchGame(WatchGameRequest request,
      Function<WatchGameResponse, Optional<T>> pick, UnaryOperator<T> onDelivery) {
    return new Watch<>(connection, new ResumePoint.InGame(request), pick, onDelivery);
  }

  /** Follows the end of every game, until the watch is closed. */
  public Watch<WatchResultsResponse> watchResults(WatchResultsRequest request) {
    var start = new ResumePoint.InFeed<>(GameServiceGrpc.getWatchResultsMethod(), request,
        last -> request.toBuilder().setCursor(last.getCursor()).build());
    return new Watch<>(connection, start, Optional::of, UnaryOperator.identity());
  }

  /** Returns a page of the results that {@link #watchResults} gives, with the same cursors. */
  public ListResultsResponse listResults(ListResultsRequest request) {
    return connection.call(GameServiceGrpc.getListResultsMethod(), request, true);
  }

  /** Follows who is being waited for in games with {@code notify_after}, until it is closed. */
  public Watch<WatchTurnsResponse> watchTurns(WatchTurnsRequest request) {
    var start = new ResumePoint.InFeed<>(GameServiceGrpc.getWatchTurnsMethod(), request,
        last -> request.toBuilder().setCursor(last.getTurn().getCursor()).build());
    return new Watch<>(connection, start, Optional::of, UnaryOperator.identity());
  }

  /** Returns a page of the turns that {@link #watchTurns} gives, with the same cursors. */
  public ListTurnsResponse listTurns(ListTurnsRequest request) {
    return connection.call(GameServiceGrpc.getListTurnsMethod(), request, true);
  }

  /** Ends the connection, and with it all calls and watches. */
  @Override
  public void close() {
    connection.channel().shutdownNow();
  }

  private static String newId() {
    return UUID.randomUUID().toString();
  }

  /** The settings of a client. */
  public static final class Builder {
    // gRPC's own longest deadline. Much more would overflow as nanoseconds.
    private static final Duration LONGEST = Duration.ofDays(100 * 365);

    private final String target;
    private final List<ClientInterceptor> interceptors = new ArrayList<>();
    private String credential = "";
    private ChannelCredentials security = InsecureChannelCredentials.create();
    private Duration timeout = Duration.ofSeconds(30);
    private Duration attemptTimeout = Duration.ofSeconds(10);
    private Consumer<SkyjoException> onReconnecting = failure -> {};
    private Runnable onReconnected = () -> {};
    private Session.Limits sessionLimits; // null without a session

    private Builder(String target) {
      this.target = target;
    }

    /** Sets the API key, read-only key, seat token or spectator token. Null or empty sends none. */
    public Builder credential(String credential) {
      String stripped = credential == null ? "" : credential.strip();
      if (!stripped.matches("[!-~]*")) {
        throw new IllegalArgumentException(
            "The credential must be printable ASCII, without spaces");
      }
      this.credential = stripped;
      return this;
    }

    /** Encrypts the connection, and trusts the system's authorities. */
    public Builder tls() {
      security = TlsChannelCredentials.create();
      return this;
    }

    /** Encrypts the connection, and trusts only the authorities in this PEM file. */
    public Builder tls(Path authorities) throws IOException {
      security = TlsChannelCredentials.newBuilder().trustManager(authorities.toFile()).build();
      return this;
    }

    /** Bounds a call with all its retries, and a watch's time to reconnect. Default 30 s. */
    public Builder timeout(Duration timeout) {
      this.timeout = checkedTimeout(timeout);
      return this;
    }

    /** Sets how long one attempt waits for its answer. Default 10 s. */
    public Builder attemptTimeout(Duration attemptTimeout) {
      this.attemptTimeout = checkedTimeout(attemptTimeout);
      return this;
    }

    /** Sets what a watch's thread calls when the watch loses its stream and will try again. */
    public Builder onReconnecting(Consumer<SkyjoException> listener) {
      onReconnecting = Objects.requireNonNull(listener);
      return this;
    }

    /** Sets what a watch's thread calls when the watch is back. */
    public Builder onReconnected(Runnable listener) {
      onReconnected = Objects.requireNonNull(listener);
      return this;
    }

    /**
     * Sends moves, {@code getGame} and the watches of games through one stream, which costs the
     * server less. Results, errors, retries and resuming stay the same. It needs a server of
     * release 1.1 or later. Default false.
     */
    public Builder session(boolean session) {
      return session(session ? Session.Limits.USUAL : null);
    }

    Builder session(Session.Limits limits) {
      sessionLimits = limits;
      return this;
    }

    /** Adds a gRPC interceptor, such as for tracing. It sees every attempt. */
    public Builder intercept(ClientInterceptor interceptor) {
      interceptors.add(interceptor);
      return this;
    }

    /** Returns the client, which connects on its first call. */
    public SkyjoClient build() {
      var headers = new Metadata();
      if (!credential.isEmpty()) {
        headers.put(AUTHORIZATION, "Bearer " + credential);
      }
      var sessions = sessionLimits == null ? null : new Sessions(credential, sessionLimits);
      var channel = Grpc.newChannelBuilder(target, security)
          // The interceptor that is added first runs last.
          .intercept(sessions == null ? List.of() : List.of(sessions))
          .intercept(MetadataUtils.newAttachHeadersInterceptor(headers))
          .intercept(interceptors)
          // The record of a long game can be more than gRPC's 4 MiB.
          .maxInboundMessageSize(128 << 20)
          // A retry policy from DNS could repeat what is not safe to repeat.
          .disableServiceConfigLookUp()
          .keepAliveTime(10, TimeUnit.SECONDS)
          .keepAliveTimeout(5, TimeUnit.SECONDS)
          .build();
      if (sessions != null) {
        sessions.openOn(channel);
      }
      return new SkyjoClient(
          new Connection(channel, timeout, attemptTimeout, onReconnecting, onReconnected));
    }

    private static Duration checkedTimeout(Duration timeout) {
      if (timeout.isNegative() || timeout.isZero()) {
        throw new IllegalArgumentException("A timeout must be above zero, not " + timeout);
      }
      return timeout.compareTo(LONGEST) < 0 ? timeout : LONGEST;
    }
  }
}
