package skyjo.client;

import static java.util.concurrent.TimeUnit.SECONDS;

import io.grpc.CallOptions;
import io.grpc.Channel;
import io.grpc.ClientCall;
import io.grpc.ClientInterceptor;
import io.grpc.Context;
import io.grpc.ForwardingClientCall;
import io.grpc.Metadata;
import io.grpc.MethodDescriptor;
import java.util.Set;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import skyjo.v1.GameServiceGrpc;

/**
 * Makes single attempts in the client's session. As the last interceptor, it is below retries and
 * resuming. One thread does all the work of the session and its calls, so they need no locks.
 */
final class Sessions implements ClientInterceptor {
  private static final String BEARER = "Bearer ";
  private static final Set<String> METHODS = Set.of(
      GameServiceGrpc.getGetGameMethod().getFullMethodName(),
      GameServiceGrpc.getMakeMoveMethod().getFullMethodName(),
      GameServiceGrpc.getWatchGameMethod().getFullMethodName());

  final ScheduledThreadPoolExecutor thread = new ScheduledThreadPoolExecutor(1, work -> {
    var daemon = new Thread(work, "skyjo-session");
    daemon.setDaemon(true);
    return daemon;
  });
  private final String credential;
  private final Session.Limits limits;
  private volatile Channel channel;
  private Session latest;

  Sessions(String credential, Session.Limits limits) {
    this.credential = credential;
    this.limits = limits;
    // The thread ends by itself after the last session, so late calls still get their error.
    thread.setKeepAliveTime(1, SECONDS);
    thread.allowCoreThreadTimeOut(true);
    thread.setRemoveOnCancelPolicy(true);
  }

  /** Sets the whole channel, so that a session gets the headers of every interceptor. */
  void openOn(Channel channel) {
    this.channel = channel;
  }

  @Override
  public <Q, A> ClientCall<Q, A> interceptCall(
      MethodDescriptor<Q, A> method, CallOptions options, Channel next) {
    if (!METHODS.contains(method.getFullMethodName()) || options.getCredentials() != null) {
      return next.newCall(method, options);
    }
    var context = Context.current();
    return new ForwardingClientCall<>() {
      private volatile ClientCall<Q, A> call; // Its headers decide which way it goes.

      @Override
      public void start(Listener<A> listener, Metadata headers) {
        String own = ownCredential(headers);
        context.run(() -> call = own == null
            ? next.newCall(method, options) : new SessionCall<>(Sessions.this, options, own));
        call.start(listener, headers);
      }

      @Override
      protected ClientCall<Q, A> delegate() {
        // Before its start a call has sent nothing, so either kind will do.
        return call != null ? call : next.newCall(method, options);
      }
    };
  }

  /**
   * Returns the credential that one call has in place of the client's, or "". Returns null for a
   * header that a session cannot carry.
   */
  private String ownCredential(Metadata headers) {
    String header = headers.get(SkyjoClient.AUTHORIZATION);
    if (header == null || !credential.isEmpty() && header.equals(BEARER + credential)) {
      return "";
    }
    boolean isBearer = header.startsWith(BEARER) && header.length() > BEARER.length();
    return isBearer ? header.substring(BEARER.length()) : null;
  }

  Session current() {
    if (latest == null || latest.hasEnded()) {
      latest = new Session(channel, thread, limits);
    }
    return latest;
  }
}
