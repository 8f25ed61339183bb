package skyjo.client;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import io.grpc.ClientCall;
import io.grpc.Deadline;
import io.grpc.Metadata;
import io.grpc.Status;
import java.util.Optional;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.LinkedBlockingQueue;

/** One gRPC stream. It asks for one message at a time, so that a slow reader slows the server. */
final class IncomingStream<T> extends ClientCall.Listener<T> {
  private final ClientCall<?, T> call;
  private final BlockingQueue<Optional<T>> messages = new LinkedBlockingQueue<>();
  private final CountDownLatch answered = new CountDownLatch(1);
  private volatile boolean accepted;
  private volatile SkyjoException end;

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

  /** Returns the next message, or throws the stream's error. Only the headers have a deadline. */
  T read(Deadline headersDeadline) throws InterruptedException {
    call.request(1);
    if (!answered.await(headersDeadline.timeRemaining(NANOSECONDS), NANOSECONDS)) {
      throw new SkyjoException(
          Status.DEADLINE_EXCEEDED.withDescription("The server did not answer in time"), null);
    }
    return messages.take().orElseThrow(() -> end);
  }

  /** A stream that is refused gets trailers only. */
  boolean wasAccepted() {
    return accepted;
  }

  void cancel() {
    call.cancel("The watch has no more use for this stream", null);
  }

  @Override
  public void onHeaders(Metadata headers) {
    accepted = true;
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
