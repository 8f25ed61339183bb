package skyjo.client;

import static java.util.stream.Collectors.joining;

import io.grpc.CallOptions;
import io.grpc.Channel;
import io.grpc.ClientCall;
import io.grpc.ClientInterceptor;
import io.grpc.ForwardingClientCall.SimpleForwardingClientCall;
import io.grpc.MethodDescriptor;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.UnaryOperator;
import skyjo.v1.OpenSessionRequest;
import skyjo.v1.SessionServiceGrpc;

/** Records what a client sends, also in a session, where the line cannot tell calls apart. */
final class Tap implements ClientInterceptor {
  final AtomicInteger attempts = new AtomicInteger();
  final AtomicInteger sessions = new AtomicInteger();
  volatile UnaryOperator<OpenSessionRequest> onSend = UnaryOperator.identity();
  volatile Thread sessionThread;
  private final List<String> sent = new CopyOnWriteArrayList<>();

  /** Returns the messages so far, such as "WATCH_GAME 1; GET_GAME 2, CANCEL 1". */
  String messages() {
    return String.join("; ", sent);
  }

  @Override
  public <Q, A> ClientCall<Q, A> interceptCall(
      MethodDescriptor<Q, A> method, CallOptions options, Channel next) {
    if (method != SessionServiceGrpc.getOpenSessionMethod()) {
      attempts.incrementAndGet();
      return next.newCall(method, options);
    }
    sessions.incrementAndGet();
    sessionThread = Thread.currentThread();
    return new SimpleForwardingClientCall<>(next.newCall(method, options)) {
      @Override
      @SuppressWarnings("unchecked")
      public void sendMessage(Q message) {
        var request = (OpenSessionRequest) message;
        sent.add(request.getCallsList().stream()
            .map(call -> call.getRequestCase() + " " + call.getId()).collect(joining(", ")));
        super.sendMessage((Q) onSend.apply(request));
      }
    };
  }
}
