package skyjo.client;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import io.grpc.CallOptions;
import io.grpc.Context;
import io.grpc.Deadline;
import io.grpc.ManagedChannel;
import io.grpc.MethodDescriptor;
import io.grpc.Status;
import io.grpc.StatusRuntimeException;
import io.grpc.stub.ClientCalls;
import java.time.Duration;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.Consumer;

/** A channel, and the rules for trying again on it. */
record Connection(ManagedChannel channel, Duration timeout, Duration attemptTimeout,
    Consumer<SkyjoException> onReconnecting, Runnable onReconnected) {
  private static final long FIRST_PAUSE = Duration.ofMillis(100).toNanos();
  private static final long LONGEST_PAUSE = Duration.ofSeconds(2).toNanos();

  /** Sends a request. One that is not repeatable goes again only if it surely changed nothing. */
  <Q, A> A call(MethodDescriptor<Q, A> method, Q request, boolean repeatable) {
    // A request that is sent only once waits for a server that is still starting.
    var options = repeatable ? CallOptions.DEFAULT : CallOptions.DEFAULT.withWaitForReady();
    var attempts = new Attempts(new CountDownLatch(1), failure -> {});
    while (true) {
      try {
        return ClientCalls.blockingUnaryCall(
            channel, method, options.withDeadline(attempts.nextDeadline()), request);
      } catch (StatusRuntimeException error) {
        attempts.pauseAfter(new SkyjoException(error.getStatus(), error.getTrailers()), repeatable);
      }
    }
  }

  /** Keeps the thread's interrupt, and returns the error to throw for it. */
  static SkyjoException interrupted(InterruptedException cause) {
    Thread.currentThread().interrupt();
    return new SkyjoException(
        Status.CANCELLED.withDescription("Thread interrupted").withCause(cause), null);
  }

  /** The deadline and the backoff of one call, or of one reconnection of a watch. */
  final class Attempts {
    private final Deadline deadline = Deadline.after(timeout.toNanos(), NANOSECONDS);
    private final CountDownLatch stop;
    private final Consumer<SkyjoException> beforeFirstPause;
    private long backoff = FIRST_PAUSE;

    /** Counting {@code stop} down cuts a pause short. */
    Attempts(CountDownLatch stop, Consumer<SkyjoException> beforeFirstPause) {
      this.stop = stop;
      this.beforeFirstPause = beforeFirstPause;
    }

    Deadline nextDeadline() {
      return deadline.minimum(Deadline.after(attemptTimeout.toNanos(), NANOSECONDS));
    }

    /** Waits until the next attempt is due, or throws the failure if there is to be none. */
    void pauseAfter(SkyjoException failure, boolean repeatable) {
      boolean retry = failure.isPushback() || repeatable && failure.isOutage();
      if (!retry || channel.isShutdown() || Context.current().isCancelled()) {
        throw failure;
      }
      long pause = ThreadLocalRandom.current().nextLong(backoff / 2, backoff);
      pause += failure.retryAfter().toNanos();
      // With so little time left, another attempt would time out and hide this error.
      if (deadline.timeRemaining(NANOSECONDS) - pause < timeout.toNanos() / 10) {
        throw failure;
      }
      if (backoff == FIRST_PAUSE) {
        beforeFirstPause.accept(failure);
      }
      backoff = Math.min(2 * backoff, LONGEST_PAUSE);
      // By itself gRPC would wait up to two minutes to find that the server is back.
      channel.resetConnectBackoff();
      try {
        stop.await(pause, NANOSECONDS);
      } catch (InterruptedException cause) {
        throw interrupted(cause);
      }
    }
  }
}
