package skyjo.client;

import java.util.Iterator;
import java.util.NoSuchElementException;
import java.util.concurrent.CountDownLatch;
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
  private final ResumePoint<T> resumePoint;
  private final UnaryOperator<T> onDelivery;
  private final CountDownLatch closed = new CountDownLatch(1);
  private IncomingStream<T> stream;
  private T buffered;

  Watch(Connection connection, ResumePoint<T> resumePoint, UnaryOperator<T> onDelivery) {
    this.connection = connection;
    this.resumePoint = resumePoint;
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
    dropStream();
  }

  /** Returns the next message, or null at the end. */
  private T receive() {
    try {
      return readResuming();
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

  private T readResuming() throws InterruptedException {
    var attempts = connection.new Attempts(closed);
    for (var current = currentStream(); current != null; current = currentStream()) {
      try {
        T message = current.read(attempts.nextDeadline());
        if (resumePoint.advance(message)) {
          if (resumePoint.isLast(message)) {
            close();
          }
          return message;
        }
      } catch (SkyjoException failure) {
        dropStream();
        if (current.wasAccepted()) {
          attempts = connection.new Attempts(closed);
        }
        attempts.pauseAfter(failure, true);
      }
    }
    return null;
  }

  private synchronized IncomingStream<T> currentStream() {
    if (stream == null && closed.getCount() > 0) {
      stream = resumePoint.open(connection.channel());
    }
    return stream;
  }

  private synchronized void dropStream() {
    if (stream != null) {
      stream.cancel();
      stream = null;
    }
  }
}
