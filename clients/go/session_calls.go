package skyjo

import (
	"context"
	"io"
	"math"
	"strings"
	"sync"
	"time"

	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/metadata"
	"google.golang.org/grpc/status"
	"google.golang.org/protobuf/proto"

	skyjov1 "example.com/skyjo/gen/skyjo/v1"
)

// sessions makes single attempts in the client's session. Its interceptors come last, below retries and resuming.
type sessions struct {
	maxSilence time.Duration

	mu     sync.Mutex
	latest *session
}

func (s *sessions) current(conn *grpc.ClientConn) *session {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.latest == nil || s.latest.ctx.Err() != nil {
		s.latest = openSession(conn, s.maxSilence)
	}
	return s.latest
}

func (s *sessions) interceptCall(
	ctx context.Context, method string, request, response any,
	conn *grpc.ClientConn, invoke grpc.UnaryInvoker, options ...grpc.CallOption,
) error {
	call := asCall(request)
	credential, fits := ownCredential(ctx, options)
	if call == nil || !fits {
		return invoke(ctx, method, request, response, conn, options...)
	}
	attempt := &sessionAttempt{ctx: ctx, sessions: s, conn: conn, credential: credential}
	if err := attempt.start(call); err != nil {
		return err
	}
	err := attempt.RecvMsg(response)
	if err == io.EOF {
		return errEndedEarly
	}
	return err
}

func (s *sessions) interceptStream(
	ctx context.Context, kind *grpc.StreamDesc, conn *grpc.ClientConn, method string,
	open grpc.Streamer, options ...grpc.CallOption,
) (grpc.ClientStream, error) {
	credential, fits := ownCredential(ctx, options)
	if method != skyjov1.GameService_WatchGame_FullMethodName || !fits {
		return open(ctx, kind, conn, method, options...)
	}
	return &sessionAttempt{ctx: ctx, sessions: s, conn: conn, credential: credential}, nil
}

// asCall returns nil for a request that sessions do not carry.
func asCall(request any) *skyjov1.Call {
	switch request := request.(type) {
	case *skyjov1.GetGameRequest:
		return &skyjov1.Call{Request: &skyjov1.Call_GetGame{GetGame: request}}
	case *skyjov1.MakeMoveRequest:
		return &skyjov1.Call{Request: &skyjov1.Call_MakeMove{MakeMove: request}}
	case *skyjov1.WatchGameRequest:
		return &skyjov1.Call{Request: &skyjov1.Call_WatchGame{WatchGame: request}}
	default:
		return nil
	}
}

// ownCredential returns the credential that one call has in place of the client's, and whether a session can carry it.
func ownCredential(ctx context.Context, options []grpc.CallOption) (credential string, fits bool) {
	for _, option := range options {
		if _, ok := option.(grpc.PerRPCCredsCallOption); ok {
			return "", false
		}
	}
	headers, _ := metadata.FromOutgoingContext(ctx)
	values := headers.Get("authorization")
	if len(values) == 0 {
		return "", true
	}
	credential, isBearer := strings.CutPrefix(values[0], "Bearer ")
	return credential, isBearer && credential != "" && len(values) == 1
}

// A sessionAttempt is a call in a session as a [grpc.ClientStream].
type sessionAttempt struct {
	ctx        context.Context
	sessions   *sessions
	conn       *grpc.ClientConn
	credential string

	session        *session
	call           *sessionCall
	receivedBefore int64
	next           *skyjov1.Reply // taken from the call, and not yet returned
}

func (a *sessionAttempt) start(request *skyjov1.Call) error {
	if a.ctx.Err() != nil {
		return status.FromContextError(a.ctx.Err()).Err()
	}
	// What would end the whole session must fail here. The id is the longest that the call can get.
	request.Id, request.Credential = math.MaxInt32, a.credential
	encoded, err := proto.Marshal(messageOf(request))
	if err != nil {
		return status.Errorf(codes.Internal, "grpc: error while marshaling: %v", err)
	}
	if len(encoded) > maxMessageBytes {
		return tooLargeError()
	}
	a.session = a.sessions.current(a.conn)
	a.receivedBefore = a.session.received.Load()
	a.call = a.session.start(proto.CloneOf(request)) // The caller may give up, and change its request.
	return nil
}

func (a *sessionAttempt) withdraw() error {
	err := status.FromContextError(a.ctx.Err()).Err()
	a.session.withdraw(a.call, err)
	// A proxy answers pings for a server that hangs, and a new session may reach another.
	if context.Cause(a.ctx) == errNoAnswer && a.session.received.Load() == a.receivedBefore {
		a.session.end(status.Error(codes.Unavailable, "the session has stopped answering"))
	}
	return err
}

// wait sets next, or returns why there is none.
func (a *sessionAttempt) wait() error {
	if a.next == nil && a.ctx.Err() == nil {
		select {
		case a.next = <-a.call.replies:
		case <-a.ctx.Done():
		}
	}
	switch {
	case a.ctx.Err() != nil:
		return a.withdraw()
	case a.next == nil:
		return a.call.err
	default:
		return nil
	}
}

func (a *sessionAttempt) SendMsg(request any) error {
	err := a.start(asCall(request))
	if err == nil {
		context.AfterFunc(a.ctx, func() { _ = a.withdraw() })
	}
	return err
}

// Header waits for the first reply, which a watch gets at once.
func (a *sessionAttempt) Header() (metadata.MD, error) {
	_ = a.wait() // RecvMsg has the error.
	return nil, nil
}

func (a *sessionAttempt) RecvMsg(response any) error {
	if err := a.wait(); err != nil {
		return err
	}
	switch response := response.(type) {
	case *skyjov1.GetGameResponse:
		proto.Merge(response, a.next.GetGetGame())
	case *skyjov1.MakeMoveResponse:
		proto.Merge(response, a.next.GetMakeMove())
	case *skyjov1.WatchGameResponse:
		proto.Merge(response, a.next.GetWatchGame())
	}
	a.next = nil
	return nil
}

func (a *sessionAttempt) Context() context.Context { return a.ctx }
func (*sessionAttempt) CloseSend() error           { return nil }
func (*sessionAttempt) Trailer() metadata.MD       { return nil }
