package skyjo.client;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNotNull;
import static org.junit.jupiter.api.Assertions.assertThrows;

import io.grpc.Status;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.HttpURLConnection;
import java.net.URI;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.locks.LockSupport;
import org.junit.jupiter.api.function.Executable;
import skyjo.v1.CreateGameRequest;
import skyjo.v1.Move;
import skyjo.v1.Seat;
import skyjo.v1.WatchGameRequest;

/** Leads to a real server. Its faults are those of tests/clients/remote_control.py. */
final class Line implements AutoCloseable {
  static final String API_KEY = System.getenv("SKYJO_API_KEY");
  static final CreateGameRequest TWO_PEOPLE = CreateGameRequest.newBuilder()
      .addPlayers(Seat.newBuilder().setPlayerId("ana"))
      .addPlayers(Seat.newBuilder().setPlayerId("ben"))
      .build();
  static final Move DRAW = Move.newBuilder().setDraw(Move.Draw.getDefaultInstance()).build();

  final SkyjoClient host;
  private final String address;
  private final boolean session;
  private final List<SkyjoClient> clients = new CopyOnWriteArrayList<>();

  /** A game of two people, just dealt. */
  record Game(String id, String ana, String spectator) {
    WatchGameRequest watch() {
      return WatchGameRequest.newBuilder().setGameId(id).build();
    }
  }

  Line(boolean session) {
    this.session = session;
    address = post("open");
    host = client(API_KEY);
  }

  static Move reveal(int position) {
    return Move.newBuilder().setReveal(position).build();
  }

  static SkyjoException assertFails(Status.Code status, String reason, Executable call) {
    var failure = assertThrows(SkyjoException.class, call);
    assertEquals(status, failure.status(), failure::toString);
    assertEquals(reason, failure.reason());
    return failure;
  }

  /** Is patient, so that a slow machine causes no retries, which the tests count. */
  SkyjoClient.Builder settings(String credential) {
    return SkyjoClient.builder(address).credential(credential).session(session)
        .timeout(Duration.ofMinutes(2)).attemptTimeout(Duration.ofMinutes(1));
  }

  SkyjoClient client(String credential) {
    return client(settings(credential));
  }

  SkyjoClient client(SkyjoClient.Builder settings) {
    var client = settings.build();
    clients.add(client);
    return client;
  }

  Game newGame() {
    var created = host.createGame(TWO_PEOPLE);
    return new Game(created.getGame().getGameId(), created.getSeatTokensOrThrow("ana"),
        created.getSpectatorToken());
  }

  String act(String action) {
    return post(address + "/" + action);
  }

  int calls() {
    return Integer.parseInt(act("calls"));
  }

  /** Runs the action once the line has carried one more call. */
  void afterNextCall(Runnable action) {
    int before = calls();
    new Thread(() -> {
      while (calls() == before) {
        LockSupport.parkNanos(Duration.ofMillis(20).toNanos());
      }
      action.run();
    }).start();
  }

  @Override
  public void close() {
    clients.forEach(SkyjoClient::close);
  }

  private static String post(String path) {
    String control = System.getenv("REMOTE_CONTROL");
    assertNotNull(control, "These tests need their servers: run make test-client-java");
    try {
      var request = (HttpURLConnection) URI.create(control + "/" + path).toURL().openConnection();
      request.setRequestMethod("POST");
      try (var answer = request.getInputStream()) {
        return new String(answer.readAllBytes(), UTF_8);
      }
    } catch (IOException cause) {
      throw new UncheckedIOException(cause);
    }
  }
}
