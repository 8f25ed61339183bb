package skyjo.client;

import static io.grpc.Status.Code.ABORTED;
import static io.grpc.Status.Code.CANCELLED;
import static io.grpc.Status.Code.DEADLINE_EXCEEDED;
import static io.grpc.Status.Code.INVALID_ARGUMENT;
import static io.grpc.Status.Code.RESOURCE_EXHAUSTED;
import static io.grpc.Status.Code.UNAUTHENTICATED;
import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static skyjo.client.Line.API_KEY;
import static skyjo.client.Line.DRAW;
import static skyjo.client.Line.TWO_PEOPLE;
import static skyjo.client.Line.assertFails;
import static skyjo.client.Line.reveal;

import io.grpc.CallOptions;
import io.grpc.Channel;
import io.grpc.ClientCall;
import io.grpc.ClientInterceptor;
import io.grpc.Context;
import io.grpc.ForwardingClientCall.SimpleForwardingClientCall;
import io.grpc.ForwardingClientCallListener.SimpleForwardingClientCallListener;
import io.grpc.Metadata;
import io.grpc.MethodDescriptor;
import io.grpc.Status;
import io.grpc.stub.MetadataUtils;
import java.time.Duration;
import java.util.Iterator;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executors;
import java.util.concurrent.FutureTask;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.BooleanSupplier;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import skyjo.v1.Call;
import skyjo.v1.GetGameResponse;
import skyjo.v1.Rules;
import skyjo.v1.SetPausedRequest;
import skyjo.v1.WatchGameResponse;

/** What a session sends, and how it fits Java's threads, contexts and interceptors. */
class SessionTest {
  private final Line line = new Line(false);
  private final Line.Game game = line.newGame();
  private final Tap tap = new Tap();
  private final AtomicInteger reconnecting = new AtomicInteger();
  private final SkyjoClient.Builder settings = line.settings(API_KEY).session(true).intercept(tap)
      .onReconnecting(failure -> reconnecting.incrementAndGet());

  @AfterEach
  void closeClients() {
    line.close();
  }

  @Test
  void carriesMovesReadsAndWatchesFromTheFirstNeedUntilTheClientIsClosed() throws Exception {
    var client = line.client(settings);
    client.createGame(TWO_PEOPLE);
    assertEquals(0, tap.sessions.get());
    var updates = startWatch(client);
    client.seat(game.id(), "ana").view();
    client.seat(game.id(), "ana").move(reveal(0));
    assertEquals(2, updates.next().getGame().getVersion());
    assertEquals("WATCH_GAME 1; GET_GAME 2; MAKE_MOVE 3", tap.messages());
    assertEquals(3, line.calls(), "two creations and the session");
    assertTrue(tap.sessionThread.isDaemon());
    client.close();
    tap.sessionThread.join();
  }

  @Test
  void callsThatAreReadyTogetherShareMessagesThatFit() throws Exception {
    var seat = line.client(settings).seat("x".repeat(20_000), "");
    var release = new CompletableFuture<Void>();
    tap.onSend = request -> release.thenApply(done -> request).join();
    var calls = Stream.generate(() -> new FutureTask<>(
        () -> assertFails(INVALID_ARGUMENT, "INVALID_FIELD", seat::view))).limit(5).toList();
    for (var call : calls) {
      var caller = new Thread(call);
      caller.start();
      waitUntil(() -> !tap.messages().isEmpty() && caller.getState() == Thread.State.WAITING);
    }
    release.complete(null);
    for (var call : calls) {
      call.get();
    }
    assertEquals("GET_GAME 1; GET_GAME 2, GET_GAME 3, GET_GAME 4; GET_GAME 5", tap.messages());
  }

  @Test
  void callThatIsTooLargeFailsAlone() {
    var client = line.client(settings);
    final var updates = startWatch(client);
    var tooLarge = client.seat(game.id(), "é".repeat(35_000));
    assertFails(RESOURCE_EXHAUSTED, "REQUEST_TOO_LARGE", () -> tooLarge.move(DRAW));
    assertFails(RESOURCE_EXHAUSTED, "REQUEST_TOO_LARGE", tooLarge.watch().iterator()::next);
    client.seat(game.id(), "ana").move(reveal(0));
    assertEquals(2, updates.next().getGame().getVersion());
    assertEquals("WATCH_GAME 1; MAKE_MOVE 2", tap.messages());
  }

  @Test
  void closingWatchCancelsOnlyThatWatch() {
    var request = TWO_PEOPLE.toBuilder().setRules(Rules.newBuilder().setPresence(true));
    String id = line.host.createGame(request.build()).getGame().getGameId();
    var client = line.client(settings);
    var updates = client.seat(id, "ana").watch().iterator();
    updates.next();
    try (var other = client.seat(id, "ben").watch()) {
      other.iterator().next();
      assertEquals(List.of("ana", "ben"), updates.next().getPresence().getConnectedIdsList());
    }
    assertEquals(List.of("ana"), updates.next().getPresence().getConnectedIdsList());
    assertEquals("WATCH_GAME 1; WATCH_GAME 2; CANCEL 2", tap.messages());
  }

  @Test
  void idsWrapAndSkipThoseInUse() {
    var client = line.client(settings.session(new Session.Limits(Duration.ofHours(1), 3)));
    startWatch(client);
    for (int i = 0; i < 3; i++) {
      client.seat(game.id(), "").view();
    }
    assertEquals("WATCH_GAME 1; GET_GAME 2; GET_GAME 3; GET_GAME 2", tap.messages());
  }

  @Test
  void errorOfTheWholeSessionCountsAsLostConnection() {
    // A call of no kind is INVALID_FIELD.
    tap.onSend = request -> tap.sessions.get() > 1
        ? request : request.toBuilder().addCalls(0, Call.getDefaultInstance()).build();
    var moved = line.client(settings).seat(game.id(), "ana").move(reveal(0));
    assertEquals(2, moved.getGame().getVersion());
    assertEquals(2, tap.sessions.get());
  }

  @Test
  void callersContextEndsItsOwnCallsAndNotTheSession() {
    var client = line.client(settings);
    try (var context = Context.current().withCancellation()) {
      context.run(() -> {
        var updates = startWatch(client);
        context.cancel(null);
        assertFails(CANCELLED, "", updates::next);
      });
    }
    client.seat(game.id(), "").view();
    tap.onSend = request -> request.toBuilder().clearCalls().build();
    var timer = Executors.newSingleThreadScheduledExecutor();
    try (var context = Context.current().withDeadlineAfter(50, MILLISECONDS, timer)) {
      context.run(() -> assertFails(DEADLINE_EXCEEDED, "", client.seat(game.id(), "")::view));
    } finally {
      timer.shutdown();
    }
    tap.onSend = request -> request;
    client.seat(game.id(), "").view();
    assertEquals(1, tap.sessions.get());
  }

  @Test
  void isReplacedOnlyAfterLongSilence() throws InterruptedException {
    var silence = Duration.ofSeconds(6);
    var client = line.client(settings.session(new Session.Limits(silence, Integer.MAX_VALUE)));
    final var updates = startWatch(client);
    for (long end = System.nanoTime() + silence.toNanos(); System.nanoTime() - end < 0; ) {
      Thread.sleep(250);
      client.seat(game.id(), "").view();
    }
    assertEquals(1, tap.sessions.get());
    line.act("stall_streams");
    line.host.setPaused(SetPausedRequest.newBuilder().setGameId(game.id()).setPaused(true).build());
    assertEquals(2, updates.next().getGame().getVersion());
    assertEquals(1, reconnecting.get());
  }

  @BothWays
  void callKeepsCredentialOfItsOwn(boolean session) {
    var header = new AtomicReference<String>();
    var readsApart = new ClientInterceptor() {
      @Override
      public <Q, A> ClientCall<Q, A> interceptCall(
          MethodDescriptor<Q, A> method, CallOptions options, Channel next) {
        var headers = new Metadata();
        headers.put(SkyjoClient.AUTHORIZATION,
            method.getBareMethodName().equals("GetGame") ? header.get() : "Bearer " + API_KEY);
        return MetadataUtils.newAttachHeadersInterceptor(headers)
            .interceptCall(method, options, next);
      }
    };
    var seat = line.client(line.settings("").session(session).intercept(readsApart))
        .seat(game.id(), "");
    for (String scheme : List.of("Bearer ", "bearer ")) {
      header.set(scheme + game.ana());
      assertEquals("ana", seat.view().getViewerId());
    }
    for (String unusable : List.of("Bearer ", game.ana())) {
      header.set(unusable);
      assertFails(UNAUTHENTICATED, "BAD_CREDENTIAL", seat::view);
    }
  }

  @BothWays
  void listenerThatThrowsFailsItsCall(boolean session) {
    var thrown = new AssertionError("not an Exception");
    var throwing = new ClientInterceptor() {
      @Override
      public <Q, A> ClientCall<Q, A> interceptCall(
          MethodDescriptor<Q, A> method, CallOptions options, Channel next) {
        return new SimpleForwardingClientCall<>(next.newCall(method, options)) {
          @Override
          public void start(Listener<A> listener, Metadata headers) {
            super.start(new SimpleForwardingClientCallListener<>(listener) {
              @Override
              public void onMessage(A message) {
                if (message instanceof GetGameResponse) {
                  throw thrown;
                }
                super.onMessage(message);
              }

              @Override
              public void onClose(Status status, Metadata trailers) {
                // This code is not retried, so the test need not wait for the timeout.
                boolean isNamed = status.getCode() == CANCELLED && status.getCause() == thrown;
                super.onClose(isNamed ? Status.ABORTED : status, trailers);
              }
            }, headers);
          }
        };
      }
    };
    var client = line.client(line.settings(API_KEY).session(session).intercept(throwing));
    assertFails(ABORTED, "", client.seat(game.id(), "")::view);
  }

  private Iterator<WatchGameResponse> startWatch(SkyjoClient client) {
    var updates = client.watchGame(game.watch()).iterator();
    updates.next();
    return updates;
  }

  private static void waitUntil(BooleanSupplier holds) throws InterruptedException {
    while (!holds.getAsBoolean()) {
      Thread.sleep(5);
    }
  }
}
