package skyjo.client;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import io.grpc.CallOptions;
import io.grpc.Channel;
import io.grpc.ClientCall;
import io.grpc.Metadata;
import io.grpc.Status;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import skyjo.v1.Call;
import skyjo.v1.OpenSessionRequest;
import skyjo.v1.OpenSessionResponse;
import skyjo.v1.Reply;
import skyjo.v1.SessionServiceGrpc;

/** One OpenSession stream and its calls. Only the thread of {@link Sessions} uses it. */
final class Session extends ClientCall.Listener<OpenSessionResponse> {
  static final int MAX_MESSAGE_BYTES = 64 << 10;
  // Counting checks, not time, forgives a program that was itself held up.
  private static final int CHECKS_IN_SILENCE = 6;

  /** Tests have smaller ones. */
  record Limits(Duration maxSilence, int maxId) {
    // The server's heartbeat comes after 15 s.
    static final Limits USUAL = new Limits(Duration.ofSeconds(30), Integer.MAX_VALUE);
  }

  private final Channel channel;
  private final ScheduledExecutorService thread;
  private final Limits limits;
  private final Future<?> checks;
  private final Set<SessionCall<?, ?>> unsent = new LinkedHashSet<>();
  private final Queue<Integer> unsentCancels = new ArrayDeque<>();
  // From when a call is sent until the server has ended it.
  private final Map<Integer, SessionCall<?, ?>> open = new HashMap<>();
  private ClientCall<OpenSessionRequest, OpenSessionResponse> stream;
  private int lastId;
  private long received;
  private int silentChecks;
  private boolean willSend;
  private boolean hasEnded;

  Session(Channel channel, ScheduledExecutorService thread, Limits limits) {
    this.channel = channel;
    this.thread = thread;
    this.limits = limits;
    long period = limits.maxSilence().toNanos() / CHECKS_IN_SILENCE;
    checks = thread.scheduleWithFixedDelay(this::checkHeartbeat, period, period, NANOSECONDS);
  }

  static int sizeInMessage(Call call) {
    return OpenSessionRequest.newBuilder().addCalls(call).build().getSerializedSize();
  }

  boolean hasEnded() {
    return hasEnded;
  }

  long received() {
    return received;
  }

  void start(SessionCall<?, ?> call) {
    unsent.add(call);
    sendSoon();
  }

  /** A call that was sent keeps its id until the server has ended it. */
  void withdraw(SessionCall<?, ?> call) {
    unsent.remove(call);
    if (call.request.hasWatchGame() && open.get(call.id) == call) {
      unsentCancels.add(call.id);
      sendSoon();
    }
  }

  /** Fails the calls as a lost connection does. */
  void drop(String why) {
    end(Status.UNAVAILABLE.withDescription(why), new Metadata());
  }

  @Override
  public void onReady() {
    sendSoon();
  }

  @Override
  public void onMessage(OpenSessionResponse response) {
    received++;
    silentChecks = 0;
    for (Reply reply : response.getRepliesList()) {
      var call = reply.hasWatchGame() ? open.get(reply.getId()) : open.remove(reply.getId());
      if (call != null) {
        call.onReply(reply);
      }
    }
    stream.request(1);
  }

  @Override
  public void onClose(Status status, Metadata trailers) {
    var cause = new SkyjoException(status, trailers);
    if (status.isOk()) {
      drop("The session ended early");
    } else if (cause.status() == Status.Code.UNIMPLEMENTED) {
      end(status.withDescription("The server has no sessions. Upgrade it, or leave out"
          + " session(true). It said: " + cause.getMessage()), new Metadata());
    } else if (!cause.reason().isEmpty() && cause.status() != Status.Code.UNAVAILABLE
        && !cause.isPushback()) {
      // The reason is not about any one call.
      drop("The session has ended: " + cause.reason() + ": " + cause.getMessage());
    } else {
      end(status, trailers);
    }
  }

  private void end(Status status, Metadata trailers) {
    if (hasEnded) {
      return;
    }
    hasEnded = true;
    checks.cancel(false);
    var calls = new ArrayDeque<>(unsent);
    calls.addAll(open.values());
    unsent.clear();
    unsentCancels.clear();
    open.clear();
    for (var call : calls) {
      var own = new Metadata(); // Metadata is not thread-safe.
      own.merge(trailers);
      call.fail(status, own);
    }
    if (stream != null) {
      stream.cancel("The session has ended", null);
    }
  }

  /** Pings do not tell, if a proxy answers them. */
  private void checkHeartbeat() {
    if (++silentChecks >= CHECKS_IN_SILENCE) {
      drop("The server's heartbeat has stopped");
    }
  }

  /** Calls that are already queued for the thread get into the same message. */
  private void sendSoon() {
    if (!willSend) {
      willSend = true;
      thread.execute(this::send);
    }
  }

  private void send() {
    willSend = false;
    try {
      if (stream == null && !hasEnded) {
        var options = CallOptions.DEFAULT.withExecutor(thread);
        stream = channel.newCall(SessionServiceGrpc.getOpenSessionMethod(), options);
        stream.start(this, new Metadata());
        stream.request(1);
      }
      while (!(unsent.isEmpty() && unsentCancels.isEmpty()) && stream.isReady()) {
        stream.sendMessage(nextMessage());
      }
    } catch (RuntimeException error) { // from an interceptor of the caller's
      end(Status.fromThrowable(error), new Metadata());
    }
  }

  /** Takes as much as fits. Cancels go first, since they make room for other calls. */
  private OpenSessionRequest nextMessage() {
    var message = OpenSessionRequest.newBuilder();
    int size = 0;
    while (!unsentCancels.isEmpty()) {
      var cancel = Call.newBuilder()
          .setId(unsentCancels.peek()).setCancel(Call.Cancel.getDefaultInstance()).build();
      size += sizeInMessage(cancel);
      if (size > MAX_MESSAGE_BYTES) {
        return message.build();
      }
      message.addCalls(cancel);
      unsentCancels.remove();
    }
    for (var calls = unsent.iterator(); calls.hasNext(); calls.remove()) {
      var call = calls.next();
      size += sizeInMessage(call.request);
      if (size > MAX_MESSAGE_BYTES) {
        break;
      }
      call.id = freeId();
      open.put(call.id, call);
      message.addCalls(call.request.toBuilder().setId(call.id));
    }
    return message.build();
  }

  private int freeId() {
    do {
      lastId = lastId % limits.maxId() + 1;
    } while (open.containsKey(lastId));
    return lastId;
  }
}
