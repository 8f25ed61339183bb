package skyjo

import (
	"context"
	"errors"
	"io"
	"iter"
	"time"

	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"
	"google.golang.org/protobuf/proto"

	skyjov1 "example.com/skyjo/gen/skyjo/v1"
)

// WatchGame follows a game until it is over, and resumes after a break with no gap and no repeat.
// An update without events tells of a restarted clock or of changed presence.
// An error is the last thing that it yields. To stop early, leave the loop or cancel ctx.
func (c *Client) WatchGame(
	ctx context.Context, request *skyjov1.WatchGameRequest, options ...grpc.CallOption,
) iter.Seq2[*skyjov1.WatchGameResponse, error] {
	return func(yield func(*skyjov1.WatchGameResponse, error) bool) {
		resume := &skyjov1.WatchGameRequest{}
		proto.Merge(resume, request)
		var last *skyjov1.WatchGameResponse
		for update, err := range follow(ctx, c, c.GameServiceClient.WatchGame, resume, options) {
			if err != nil {
				yield(nil, err)
				return
			}
			version := update.GetGame().GetVersion()
			for _, event := range update.GetEvents() {
				version = max(version, event.GetVersion())
			}
			state := clocksAndPresence(update)
			if version == resume.GetAfterVersion() && proto.Equal(state, last) {
				continue // A resumed stream starts with the current view, even if it is unchanged.
			}
			last, resume.AfterVersion = state, &version
			over := update.GetGame().GetOutcome() != nil
			if !yield(update, nil) || over {
				return
			}
		}
	}
}

// clocksAndPresence copies the parts of an update that can change within one version.
func clocksAndPresence(update *skyjov1.WatchGameResponse) *skyjov1.WatchGameResponse {
	clocks := &skyjov1.GameView{Deadline: update.GetGame().GetDeadline()}
	for _, player := range update.GetGame().GetPlayers() {
		clocks.Players = append(clocks.Players, &skyjov1.Player{ReturnDeadline: player.GetReturnDeadline()})
	}
	return proto.CloneOf(&skyjov1.WatchGameResponse{Game: clocks, Presence: update.GetPresence()})
}

// WatchResults follows the end of every game, and resumes after a break from the last result that it yielded.
// An error is the last thing that it yields. To stop, leave the loop or cancel ctx.
func (c *Client) WatchResults(
	ctx context.Context, request *skyjov1.WatchResultsRequest, options ...grpc.CallOption,
) iter.Seq2[*skyjov1.WatchResultsResponse, error] {
	return func(yield func(*skyjov1.WatchResultsResponse, error) bool) {
		resume := &skyjov1.WatchResultsRequest{}
		proto.Merge(resume, request)
		for result, err := range follow(ctx, c, c.GameServiceClient.WatchResults, resume, options) {
			resume.Cursor = result.GetCursor()
			if !yield(result, err) {
				return
			}
		}
	}
}

// follow yields the messages of one stream after another. Its caller updates resume, and decides when to stop.
func follow[Request, Response any](
	ctx context.Context, c *Client,
	open func(context.Context, *Request, ...grpc.CallOption) (grpc.ServerStreamingClient[Response], error),
	resume *Request, options []grpc.CallOption,
) iter.Seq2[*Response, error] {
	return func(yield func(*Response, error) bool) {
		attempts := c.newAttempts()
		// read returns why a stream ended, or nil if the caller stopped iterating.
		read := func() error {
			attempt, cancel := context.WithCancel(ctx)
			defer cancel()
			headersTimer := time.AfterFunc(attempts.nextTimeout(), cancel)
			stream, err := open(attempt, resume, options...)
			accepted := err == nil && hasHeaders(stream)
			if !headersTimer.Stop() {
				return status.Error(codes.DeadlineExceeded, "the server did not answer in time")
			}
			for err == nil {
				var message *Response
				if message, err = stream.Recv(); err == nil && !yield(message, nil) {
					return nil
				}
			}
			if accepted {
				attempts = c.newAttempts()
			}
			if errors.Is(err, io.EOF) {
				return status.Error(codes.Unavailable, "the stream ended early")
			}
			return err
		}
		for err := read(); err != nil; err = read() {
			if err := attempts.pauseAfter(ctx, err, true); err != nil {
				yield(nil, err)
				return
			}
		}
	}
}

// hasHeaders waits for the response headers. A stream that is refused gets trailers only.
func hasHeaders(stream grpc.ClientStream) bool {
	headers, err := stream.Header()
	return err == nil && headers != nil
}
