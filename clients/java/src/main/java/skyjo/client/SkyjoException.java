package skyjo.client;

import com.google.protobuf.Any;
import com.google.protobuf.InvalidProtocolBufferException;
import com.google.rpc.ErrorInfo;
import com.google.rpc.RetryInfo;
import io.grpc.Metadata;
import io.grpc.Status;
import io.grpc.protobuf.StatusProto;
import java.security.cert.CertificateException;
import java.time.Duration;
import java.util.Map;

/** A call that the server refused, or that did not get through. */
public final class SkyjoException extends RuntimeException {
  private static final long serialVersionUID = 1;

  private final Status.Code status;
  private ErrorInfo info = ErrorInfo.getDefaultInstance();
  private RetryInfo retry;

  SkyjoException(Status status, Metadata trailers) {
    super(status.getDescription(), status.getCause());
    this.status = status.getCode();
    try {
      for (Any detail : StatusProto.fromStatusAndTrailers(status, trailers).getDetailsList()) {
        if (detail.is(ErrorInfo.class)) {
          info = detail.unpack(ErrorInfo.class);
        } else if (detail.is(RetryInfo.class)) {
          retry = detail.unpack(RetryInfo.class);
        }
      }
    } catch (InvalidProtocolBufferException | IllegalArgumentException unreadable) {
      addSuppressed(unreadable);
    }
  }

  /** Returns the gRPC status. */
  public Status.Code status() {
    return status;
  }

  /** Returns the reason, such as {@code NOT_YOUR_TURN}, or "" if the server gave no answer. */
  public String reason() {
    return info.getReason();
  }

  /** Returns the details of the reason, such as the {@code field} of an {@code INVALID_FIELD}. */
  public Map<String, String> metadata() {
    return info.getMetadataMap();
  }

  @Override
  public String toString() {
    return getClass().getName() + ": " + (reason().isEmpty() ? status : reason()) + ": "
        + getMessage();
  }

  /** Returns the pause that the server asked for, or zero. */
  public Duration retryAfter() {
    var delay = (retry == null ? RetryInfo.getDefaultInstance() : retry).getRetryDelay();
    return Duration.ofSeconds(delay.getSeconds(), delay.getNanos());
  }

  /** The server changed nothing, and asks for the call again later. */
  boolean isPushback() {
    return status == Status.Code.RESOURCE_EXHAUSTED && retry != null;
  }

  /** The answer is missing, so the call may or may not have taken effect. */
  boolean isOutage() {
    return switch (status) {
      case UNAVAILABLE -> !isCausedBy(CertificateException.class);
      case DEADLINE_EXCEEDED, CANCELLED -> true;
      // A proxy reset the stream, or ended it without a status. The server's errors have a reason.
      case INTERNAL, UNKNOWN -> reason().isEmpty();
      default -> false;
    };
  }

  private boolean isCausedBy(Class<? extends Throwable> kind) {
    for (Throwable cause = getCause(); cause != null; cause = cause.getCause()) {
      if (kind.isInstance(cause)) {
        return true;
      }
    }
    return false;
  }
}
