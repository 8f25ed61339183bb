package skyjo.client;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import com.google.protobuf.Any;
import com.google.rpc.ErrorInfo;
import com.google.rpc.RetryInfo;
import io.grpc.CallOptions;
import io.grpc.ClientCall;
import io.grpc.Context;
import io.grpc.Contexts;
import io.grpc.Metadata;
import io.grpc.Status;
import io.grpc.protobuf.StatusProto;
import java.util.ArrayDeque;
import java.util.Objects;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.Future;
import java.util.concurrent.TimeoutException;
import skyjo.v1.Call;
import skyjo.v1.GetGameRequest;
import skyjo.v1.MakeMoveRequest;
import skyjo.v1.Reply;
import skyjo.v1.WatchGameRequest;

/** One attempt in a session, as a gRPC call. It hands all work to the session's thread. */
final class SessionCall<Q, A> extends ClientCall<Q, A> {
  private static final int MAX_QUEUED_UPDATES = 32;
  private static final Reply.End TOO_LARGE = Reply.End.newBuilder()
      .setCode(Status.Code.RESOURCE_EXHAUSTED.value())
      .setReason("REQUEST_TOO_LARGE")
      .setMessage("A request may have up to " + Session.MAX_MESSAGE_BYTES + " bytes.")
      .build();

  /** Follows the queued updates of a watch that was cancelled because it was not being read. */
  static final class FellBehind extends Exception {
    private static final long serialVersionUID = 1;
  }

  Call request;
  int id;
  private final Sessions sessions;
  private final CallOptions options;
  private final String credential; // "" for the session's
  private final Context context = Context.current();
  private final Context.CancellationListener onContextEnd =
      ended -> fail(Contexts.statusFromCancelled(ended), new Metadata());
  private final Queue<A> responses = new ArrayDeque<>();
  private CompletableFuture<Void> callbacks = CompletableFuture.completedFuture(null);
  private Listener<A> listener;
  private Session session;
  private long receivedBefore;
  private Future<?> timer;
  private long wanted;
  private boolean isAnswered;
  private Runnable close; // set once no more responses will be queued
  private boolean isClosed;
  private Status listenerFailure; // Only the callbacks use it.

  SessionCall(Sessions sessions, CallOptions options, String credential) {
    this.sessions = sessions;
    this.options = options;
    this.credential = credential;
  }

  @Override
  public void start(Listener<A> listener, Metadata headers) {
    this.listener = listener;
  }

  @Override
  public void sendMessage(Q message) {
    // The id is the longest that the call can get.
    var call = Call.newBuilder().setId(Integer.MAX_VALUE).setCredential(credential);
    if (message instanceof GetGameRequest read) {
      call.setGetGame(read);
    } else if (message instanceof MakeMoveRequest move) {
      call.setMakeMove(move);
    } else {
      call.setWatchGame((WatchGameRequest) message);
    }
    sessions.thread.execute(() -> begin(call.build()));
  }

  @Override
  public void halfClose() {}

  @Override
  public void request(int count) {
    sessions.thread.execute(() -> {
      wanted += count;
      deliver();
    });
  }

  /** A {@link TimeoutException} as the cause says that the server did not answer in time. */
  @Override
  public void cancel(String message, Throwable cause) {
    var status = Status.CANCELLED.withDescription(message).withCause(cause);
    sessions.thread.execute(cause instanceof TimeoutException
        ? () -> timeOut(status) : () -> fail(status, new Metadata()));
  }

  void onReply(Reply reply) {
    if (close != null) {
      return;
    }
    if (!isAnswered) {
      isAnswered = true;
      tell(() -> listener.onHeaders(new Metadata()));
    }
    switch (reply.getAnswerCase()) {
      case GET_GAME -> queue(reply.getGetGame());
      case MAKE_MOVE -> queue(reply.getMakeMove());
      case WATCH_GAME -> queue(reply.getWatchGame());
      default -> {}
    }
    if (!reply.hasWatchGame()) {
      finish(reply.getEnd());
    } else if (responses.size() >= MAX_QUEUED_UPDATES) {
      finish(Status.CANCELLED.withDescription("The watch was not being read")
          .withCause(new FellBehind()), new Metadata());
    } else {
      deliver();
    }
  }

  /** Ends the call at once, without its queued responses. */
  void fail(Status status, Metadata trailers) {
    responses.clear();
    finish(status, trailers);
  }

  private void begin(Call call) {
    if (close != null) {
      return;
    }
    if (context.isCancelled()) {
      onContextEnd.cancelled(context);
    } else if (Session.sizeInMessage(call) > Session.MAX_MESSAGE_BYTES) {
      finish(TOO_LARGE);
    } else {
      request = call;
      session = sessions.current();
      receivedBefore = session.received();
      session.start(this);
      context.addListener(onContextEnd, sessions.thread);
      if (options.getDeadline() != null) {
        timer = sessions.thread.schedule(() -> timeOut(IncomingStream.NO_ANSWER),
            options.getDeadline().timeRemaining(NANOSECONDS), NANOSECONDS);
      }
    }
  }

  private void timeOut(Status status) {
    fail(status, new Metadata());
    // A proxy answers pings for a server that hangs, and a new session may reach another.
    if (session != null && session.received() == receivedBefore) {
      session.drop("The session has stopped answering");
    }
  }

  @SuppressWarnings("unchecked") // The server answers each kind of request with its own kind.
  private void queue(Object response) {
    responses.add((A) response);
  }

  /** Ends the call as it would have ended on its own. */
  private void finish(Reply.End end) {
    if (end.getCode() == 0) {
      finish(Status.OK, new Metadata());
      return;
    }
    var info = ErrorInfo.newBuilder().setReason(end.getReason());
    var status = com.google.rpc.Status.newBuilder()
        .setCode(Status.fromCodeValue(end.getCode()).getCode().value())
        .setMessage(end.getMessage())
        .addDetails(Any.pack(info.putAllMetadata(end.getMetadataMap()).build()));
    if (end.hasRetryDelay()) {
      var retry = RetryInfo.newBuilder().setRetryDelay(end.getRetryDelay());
      status.addDetails(Any.pack(retry.build()));
    }
    var error = StatusProto.toStatusRuntimeException(status.build());
    finish(error.getStatus(), error.getTrailers());
  }

  private void finish(Status status, Metadata trailers) {
    if (close == null && session != null) {
      session.withdraw(this);
    }
    close = () -> listener.onClose(Objects.requireNonNullElse(listenerFailure, status), trailers);
    deliver();
  }

  private void deliver() {
    for (; wanted > 0 && !responses.isEmpty(); wanted--) {
      A response = responses.remove();
      tell(() -> listener.onMessage(response));
    }
    if (close != null && responses.isEmpty() && !isClosed) {
      isClosed = true;
      context.removeListener(onContextEnd);
      if (timer != null) {
        timer.cancel(false);
      }
      tell(close);
    }
  }

  /** Calls the listener in order, on the thread of a blocking call if there is one. */
  private void tell(Runnable callback) {
    Executor executor = Objects.requireNonNullElse(options.getExecutor(), Runnable::run);
    callbacks = callbacks.thenRunAsync(() -> {
      try {
        context.run(callback);
      } catch (Throwable error) { // from an interceptor. Later callbacks must still run.
        listenerFailure =
            Status.CANCELLED.withDescription("A listener has failed").withCause(error);
        cancel(listenerFailure.getDescription(), error);
      }
    }, executor);
  }
}
