package skyjo.client;

import com.google.protobuf.Timestamp;
import io.grpc.CallOptions;
import io.grpc.Channel;
import io.grpc.MethodDescriptor;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;
import java.util.stream.Stream;
import skyjo.v1.Event;
import skyjo.v1.GameServiceGrpc;
import skyjo.v1.GameView;
import skyjo.v1.WatchGameRequest;
import skyjo.v1.WatchGameResponse;

/** Where a watch resumes after its stream breaks. */
interface ResumePoint<T> {
  /** Opens a stream that starts at this point. */
  IncomingStream<T> open(Channel channel);

  /** Moves past a message, and returns false if it repeats the last one. */
  boolean advance(T message);

  boolean isLast(T message);

  /** A version of one game. */
  final class InGame implements ResumePoint<WatchGameResponse> {
    private final WatchGameRequest.Builder resume;
    private List<?> lastState;

    InGame(WatchGameRequest request) {
      resume = request.toBuilder();
    }

    @Override
    public IncomingStream<WatchGameResponse> open(Channel channel) {
      var call = channel.newCall(GameServiceGrpc.getWatchGameMethod(), CallOptions.DEFAULT);
      return IncomingStream.open(call, resume.build());
    }

    @Override
    public boolean advance(WatchGameResponse update) {
      int version = update.getGame().getVersion();
      for (Event event : update.getEventsList()) {
        version = Math.max(version, event.getVersion());
      }
      var state = List.of(version, clocks(update.getGame()), update.getPresence());
      if (state.equals(lastState)) {
        return false; // A resumed stream starts with the current view, even if it is unchanged.
      }
      lastState = state;
      resume.setAfterVersion(version);
      return true;
    }

    @Override
    public boolean isLast(WatchGameResponse update) {
      return update.getGame().hasOutcome();
    }

    /** The deadlines, which an outage puts off within one version. */
    private static List<Timestamp> clocks(GameView view) {
      var ofPlayers = view.getPlayersList().stream()
          .flatMap(player -> Stream.of(player.getDeadline(), player.getReturnDeadline()));
      return Stream.concat(Stream.of(view.getDeadline()), ofPlayers).toList();
    }
  }

  /** A cursor in the feed of results or of turns. */
  final class InFeed<Q, A> implements ResumePoint<A> {
    private final MethodDescriptor<Q, A> method;
    private final Function<A, Q> requestAfter;
    private Q resume;

    InFeed(MethodDescriptor<Q, A> method, Q request, Function<A, Q> requestAfter) {
      this.method = method;
      this.requestAfter = requestAfter;
      resume = Objects.requireNonNull(request);
    }

    @Override
    public IncomingStream<A> open(Channel channel) {
      return IncomingStream.open(channel.newCall(method, CallOptions.DEFAULT), resume);
    }

    @Override
    public boolean advance(A entry) {
      resume = requestAfter.apply(entry);
      return true;
    }

    @Override
    public boolean isLast(A entry) {
      return false;
    }
  }
}
