package skyjo

import (
	"cmp"
	"context"
	"errors"
	"io"
	"iter"
	"sync"
	"time"

	"google.golang.org/grpc"
	"google.golang.org/protobuf/proto"

	skyjov1 "example.com/skyjo/gen/skyjo/v1"
)

// A quiet stream works once it has stayed open this long. A proxy can send headers for one that then fails.
const healthyAfter = time.Second

// WatchGame follows a game until it is over, and resumes after a break with no gap and no repeat.
// An update without events tells of later deadlines or of changed presence.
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
		clocks.Players = append(clocks.Players, &skyjov1.Player{
			Deadline: player.GetDeadline(), ReturnDeadline: player.GetReturnDeadline(),
		})
	}
	return proto.CloneOf(&skyjov1.WatchGameResponse{Game: clocks, Presence: update.GetPresence()})
}

// WatchResults follows the end of every game, and resumes after a break from the last result that it yielded.
// An error is the last thing that it yields. To stop, leave the loop or cancel ctx.
func (c *Client) WatchResults(
	ctx context.Context, request *skyjov1.WatchResultsRequest, options ...grpc.CallOption,
) iter.Seq2[*skyjov1.WatchResultsResponse, error] {
	return followFeed(ctx, c, c.GameServiceClient.WatchResults, request, options,
		func(resume *skyjov1.WatchResultsRequest, last *skyjov1.WatchResultsResponse) {
			resume.Cursor = last.GetCursor()
		})
}

// WatchTurns follows who is being waited for in every game that has NotifyAfter.
// It resumes and ends like [Client.WatchResults], and has cursors of its own.
func (c *Client) WatchTurns(
	ctx context.Context, request *skyjov1.WatchTurnsRequest, options ...grpc.CallOption,
) iter.Seq2[*skyjov1.WatchTurnsResponse, error] {
	return followFeed(ctx, c, c.GameServiceClient.WatchTurns, request, options,
		func(resume *skyjov1.WatchTurnsRequest, last *skyjov1.WatchTurnsResponse) {
			resume.Cursor = last.GetTurn().GetCursor()
		})
}

// An opener is the generated method of a watch.
type opener[Request, Response any] func(
	context.Context, *Request, ...grpc.CallOption,
) (grpc.ServerStreamingClient[Response], error)

// followFeed yields a feed's entries. It calls advance to move its own copy of the request past each.
func followFeed[Request, Response any](
	ctx context.Context, c *Client, open opener[Request, Response], request proto.Message, options []grpc.CallOption,
	advance func(resume *Request, last *Response),
) iter.Seq2[*Response, error] {
	return func(yield func(*Response, error) bool) {
		resume := new(Request)
		proto.Merge(any(resume).(proto.Message), request)
		for entry, err := range follow(ctx, c, open, resume, options) {
			advance(resume, entry)
			if !yield(entry, err) {
				return
			}
		}
	}
}

// follow yields the messages of one stream after another. Its caller updates resume, and decides when to stop.
func follow[Request, Response any](
	ctx context.Context, c *Client, open opener[Request, Response], resume *Request, options []grpc.CallOption,
) iter.Seq2[*Response, error] {
	return func(yield func(*Response, error) bool) {
		var outage *attempts // nil while the watch works
		endOutage := func() {
			if outage != nil && c.onReconnected != nil {
				c.onReconnected()
			}
			outage = nil
		}
		// read returns why a stream ended, or nil if the caller stopped iterating.
		read := func() error {
			attempt, cancel := context.WithCancelCause(ctx)
			defer cancel(nil)
			headersTimer := time.AfterFunc(cmp.Or(outage, c.newAttempts()).nextTimeout(), func() { cancel(errNoAnswer) })
			stream, err := open(attempt, resume, options...)
			if err == nil {
				_, _ = stream.Header() // Recv has the error.
			}
			if !headersTimer.Stop() {
				return errNoAnswer
			}
			works := sync.OnceFunc(endOutage)
			healthyTimer := time.AfterFunc(healthyAfter, works)
			defer func() {
				if !healthyTimer.Stop() {
					works() // Waits for the timer's own call.
				}
			}()
			for err == nil {
				var message *Response
				if message, err = stream.Recv(); err == nil {
					works()
					if !yield(message, nil) {
						return nil
					}
				}
			}
			if errors.Is(err, io.EOF) {
				return errEndedEarly
			}
			return err
		}
		for err := read(); err != nil; err = read() {
			if errors.Is(err, errFellBehind) {
				continue // Nothing has failed, and the caller has now caught up.
			}
			if outage == nil {
				outage = c.newAttempts()
				outage.onRetry = c.onReconnecting
			}
			if err := outage.pauseAfter(ctx, err, true); err != nil {
				yield(nil, err)
				return
			}
		}
	}
}
