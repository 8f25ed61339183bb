package skyjo

import (
	"context"
	cryptorand "crypto/rand"
	"math/rand/v2"
	"slices"
	"time"

	"google.golang.org/grpc"
	"google.golang.org/grpc/connectivity"
	"google.golang.org/protobuf/proto"

	skyjov1 "example.com/skyjo/gen/skyjo/v1"
)

const (
	firstPause   = 100 * time.Millisecond
	longestPause = 2 * time.Second
)

// call sends every unary request, as often as is safe.
func (c *Client) call(
	ctx context.Context, method string, request, reply any,
	conn *grpc.ClientConn, invoke grpc.UnaryInvoker, options ...grpc.CallOption,
) error {
	request, repeatable := makeRepeatable(request)
	if !repeatable {
		// A request that is sent only once waits for a server that is still starting.
		options = append(slices.Clip(options), grpc.WaitForReady(true))
	}
	attempts := c.newAttempts()
	for {
		attempt, cancel := context.WithTimeoutCause(ctx, attempts.nextTimeout(), errNoAnswer)
		err := invoke(attempt, method, request, reply, conn, options...)
		cancel()
		if err == nil {
			return nil
		}
		if err := attempts.pauseAfter(ctx, err, repeatable); err != nil {
			return err
		}
	}
}

// makeRepeatable gives a request the id that makes it safe to send twice, and reports whether it now is.
// The caller's own request stays as it was.
func makeRepeatable(request any) (any, bool) {
	switch request := request.(type) {
	case *skyjov1.CreateGameRequest:
		withID := &skyjov1.CreateGameRequest{GameId: cryptorand.Text()}
		proto.Merge(withID, request)
		return withID, true
	case *skyjov1.MakeMoveRequest:
		withID := &skyjov1.MakeMoveRequest{RequestId: cryptorand.Text()}
		proto.Merge(withID, request)
		return withID, true
	case *skyjov1.AddTimeRequest:
		withID := &skyjov1.AddTimeRequest{RequestId: cryptorand.Text()}
		proto.Merge(withID, request)
		return withID, true
	case *skyjov1.IssueTokenRequest:
		return request, !request.GetRotate()
	default:
		return request, true
	}
}

// attempts holds the deadline and the backoff of one call, or of one reconnection of a watch.
type attempts struct {
	client   *Client
	deadline time.Time
	pause    time.Duration
	onRetry  func(error) // called before the first pause
}

func (c *Client) newAttempts() *attempts {
	return &attempts{client: c, deadline: time.Now().Add(c.timeout), pause: firstPause}
}

func (a *attempts) nextTimeout() time.Duration {
	return min(a.client.attemptTimeout, time.Until(a.deadline))
}

// pauseAfter waits until the next attempt is due. If there is to be none, it returns the error for the caller.
func (a *attempts) pauseAfter(ctx context.Context, err error, repeatable bool) error {
	if deadline, ok := ctx.Deadline(); ok && !time.Now().Before(deadline) {
		<-ctx.Done() // gRPC can see a deadline pass just before the context does.
	}
	if ctx.Err() != nil {
		return ctx.Err()
	}
	failure := newError(err)
	retry := failure.isPushback() || repeatable && failure.isOutage()
	if !retry || a.client.conn.GetState() == connectivity.Shutdown {
		return failure
	}
	pause := failure.RetryAfter() + a.pause/2 + rand.N(a.pause/2)
	a.pause = min(2*a.pause, longestPause)
	// With so little time left, another attempt would time out and hide this error.
	if time.Until(a.deadline)-pause < a.client.timeout/10 {
		return failure
	}
	if a.onRetry != nil {
		a.onRetry(failure)
		a.onRetry = nil
	}
	select {
	case <-time.After(pause):
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}
