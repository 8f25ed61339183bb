package skyjo.client;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import io.grpc.ClientCall;
import io.grpc.Deadline;
import io.grpc.Metadata;
import io.grpc.Status;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeoutException;

/** One gRPC stream. It asks for one message at a time, so that a slow reader slows the server. */
final class IncomingStream<T> extends ClientCall.Listener<T> {
  static final Status NO_ANSWER =
      Status.DEADLINE_EXCEEDED.withDescription("The server did not answer in time");
  // A quiet stream works once it has stayed open this long. Headers may come from a proxy.
  private static final long HEALTHY_AFTER = Duration.ofSeconds(1).toNanos();

  private final ClientCall<?, T> call;
  private final BlockingQueue<Optional<T>> messages = new LinkedBlockingQueue<>();
  private final CountDownLatch answered = new CountDownLatch(1);
  private volatile SkyjoException end;
  private volatile TimeoutException timeout; // tells a session why the stream is cancelled

  private IncomingStream(ClientCall<?, T> call) {
    this.call = call;
  }

  static <Q, T> IncomingStream<T> open(ClientCall<Q, T> call, Q request) {
    var stream = new IncomingStream<>(call);
    call.start(stream, new Metadata());
    call.sendMessage(request);
    call.halfClose();
    return stream;
  }

  /**
   * Returns the next message, or throws the stream's error. Only the headers have a deadline.
   * {@code onHealthy} runs once the stream has shown that it works.
   */
  T read(Deadline headersDeadline, Runnable onHealthy) throws InterruptedException {
    call.request(1);
    if (!answered.await(headersDeadline.timeRemaining(NANOSECONDS), NANOSECONDS)) {
      timeout = new TimeoutException();
      throw new SkyjoException(NO_ANSWER, null);
    }
    Optional<T> next = messages.poll(HEALTHY_AFTER, NANOSECONDS);
    if (next == null || next.isPresent()) {
      onHealthy.run();
    }
    return (next == null ? messages.take() : next).orElseThrow(() -> end);
  }

  void cancel() {
    call.cancel("The watch has no more use for this stream", timeout);
  }

  @Override
  public void onHeaders(Metadata headers) {
    answered.countDown();
  }

  @Override
  public void onMessage(T message) {
    messages.add(Optional.of(message));
  }

  @Override
  public void onClose(Status status, Metadata trailers) {
    // A watch stops reading at its last message, so any end that it sees is premature.
    var early = Status.UNAVAILABLE.withDescription("The stream ended early");
    end = new SkyjoException(status.isOk() ? early : status, trailers);
    messages.add(Optional.empty());
    answered.countDown();
  }
}
