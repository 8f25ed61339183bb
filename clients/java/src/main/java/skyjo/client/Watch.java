package skyjo.client;

import java.util.Iterator;
import java.util.NoSuchElementException;
import java.util.Optional;
import java.util.concurrent.CountDownLatch;
import java.util.function.Function;
import java.util.function.UnaryOperator;

/**
 * Messages from the server that resume after a break, with no gap and no repeat.
 *
 * <p>One thread iterates, and gets a {@link SkyjoException} if the watch cannot go on. Any thread
 * may {@link #close} it, which ends the iteration quietly.
 *
 * @param <T> the message
 */
public final class Watch<T> implements Iterable<T>, AutoCloseable {
  private final Connection connection;
  private final Source<?> source;
  private final UnaryOperator<T> onDelivery;
  private final CountDownLatch closed = new CountDownLatch(1);
  private T buffered;

  /** {@code pick} gives what to return for a message, or nothing to skip it. */
  <M> Watch(Connection connection, ResumePoint<M> resumePoint, Function<M, Optional<T>> pick,
      UnaryOperator<T> onDelivery) {
    this.connection = connection;
    this.source = new Source<>(resumePoint, pick);
    this.onDelivery = onDelivery;
  }

  /** Returns the messages that no earlier iterator has returned. It connects on first use. */
  @Override
  public Iterator<T> iterator() {
    return new Iterator<>() {
      @Override
      public boolean hasNext() {
        if (buffered == null) {
          buffered = receive();
        }
        return buffered != null;
      }

      @Override
      public T next() {
        if (!hasNext()) {
          throw new NoSuchElementException("The watch has ended");
        }
        T message = buffered;
        buffered = null;
        return onDelivery.apply(message);
      }
    };
  }

  @Override
  public synchronized void close() {
    closed.countDown();
    source.dropStream();
  }

  /** Returns the next message, or null at the end. */
  private T receive() {
    try {
      return source.readResuming();
    } catch (InterruptedException cause) {
      close();
      throw Connection.interrupted(cause);
    } catch (SkyjoException failure) {
      if (closed.getCount() == 0) {
        return null;
      }
      close();
      throw failure;
    }
  }

  /** One stream after another, of the messages that the watch picks from. */
  private final class Source<M> {
    private final ResumePoint<M> resumePoint;
    private final Function<M, Optional<T>> pick;
    private IncomingStream<M> stream;
    private Connection.Attempts outage; // null while the watch works

    Source(ResumePoint<M> resumePoint, Function<M, Optional<T>> pick) {
      this.resumePoint = resumePoint;
      this.pick = pick;
    }

    T readResuming() throws InterruptedException {
      for (var current = currentStream(); current != null; current = currentStream()) {
        try {
          M message = current.read(attempts().nextDeadline(), this::endOutage);
          if (resumePoint.advance(message)) {
            if (resumePoint.isLast(message)) {
              close();
            }
            var picked = pick.apply(message);
            if (picked.isPresent()) {
              return picked.get();
            }
          }
        } catch (SkyjoException failure) {
          dropStream();
          // After falling behind nothing has failed, and the reader has now caught up.
          if (closed.getCount() > 0 && !(failure.getCause() instanceof SessionCall.FellBehind)) {
            outage = attempts();
            outage.pauseAfter(failure, true);
          }
        }
      }
      return null;
    }

    private Connection.Attempts attempts() {
      return outage != null ? outage : connection.new Attempts(closed, connection.onReconnecting());
    }

    private void endOutage() {
      if (outage != null) {
        outage = null;
        connection.onReconnected().run();
      }
    }

    void dropStream() {
      synchronized (Watch.this) {
        if (stream != null) {
          stream.cancel();
          stream = null;
        }
      }
    }

    private IncomingStream<M> currentStream() {
      synchronized (Watch.this) {
        if (stream == null && closed.getCount() > 0) {
          stream = resumePoint.open(connection.channel());
        }
        return stream;
      }
    }
  }
}
