package skyjo

import (
	"context"
	"io"
	"math"
	"runtime"
	"sync"
	"sync/atomic"
	"time"

	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"
	"google.golang.org/protobuf/proto"

	skyjov1 "example.com/skyjo/gen/skyjo/v1"
)

const (
	maxMessageBytes  = 64 << 10
	maxQueuedUpdates = 32
	maxSilence       = 30 * time.Second // The server's heartbeat comes after 15 s.
)

// A session is one OpenSession stream and its calls. Its goroutines end with the stream.
type session struct {
	ctx      context.Context // Its cause is why the session has ended.
	cancel   context.CancelCauseFunc
	received atomic.Int64
	wake     chan struct{}

	mu     sync.Mutex
	outbox []*sessionCall         // those with a request or a cancel to send
	open   map[int32]*sessionCall // from when a call is sent until the server has ended it
	lastID int32
}

// A sessionCall is one attempt at a call. The session's lock guards it.
type sessionCall struct {
	request *skyjov1.Call       // nil once it is sent
	replies chan *skyjov1.Reply // closed after err is set
	err     error
	id      int32
	isWatch bool
}

func (c *sessionCall) finish(err error) {
	if c.err == nil {
		c.err = err
		close(c.replies)
	}
}

func openSession(conn *grpc.ClientConn, maxSilence time.Duration) *session {
	s := &session{wake: make(chan struct{}, 1), open: map[int32]*sessionCall{}}
	s.ctx, s.cancel = context.WithCancelCause(context.Background())
	go func() { s.end(sessionError(s.run(conn, maxSilence))) }()
	return s
}

// run returns why the stream has ended.
func (s *session) run(conn *grpc.ClientConn, maxSilence time.Duration) error {
	// gRPC's pings do not tell, if a proxy answers them.
	silence := time.AfterFunc(maxSilence, func() {
		s.end(status.Error(codes.Unavailable, "the server's heartbeat has stopped"))
	})
	defer silence.Stop()
	stream, err := skyjov1.NewSessionServiceClient(conn).OpenSession(s.ctx)
	if err != nil {
		return err
	}
	go s.keepSending(stream)
	for {
		response, err := stream.Recv()
		if err != nil {
			return err
		}
		silence.Reset(maxSilence)
		s.received.Add(1)
		s.deliver(response.GetReplies())
	}
}

// start queues a request, which then belongs to the session.
func (s *session) start(request *skyjov1.Call) *sessionCall {
	call, room := &sessionCall{request: request, isWatch: request.GetWatchGame() != nil}, 1
	if call.isWatch {
		room = maxQueuedUpdates
	}
	call.replies = make(chan *skyjov1.Reply, room)
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.ctx.Err() != nil {
		call.finish(context.Cause(s.ctx))
	} else {
		s.queue(call)
	}
	return call
}

func (s *session) withdraw(call *sessionCall, err error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.withdrawLocked(call, err)
}

func (s *session) withdrawLocked(call *sessionCall, err error) {
	if call.err == nil && call.isWatch && call.request == nil {
		s.queue(call)
	}
	call.finish(err)
}

func (s *session) end(err error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.cancel(err)
	for _, call := range s.outbox {
		call.finish(err)
	}
	for _, call := range s.open {
		call.finish(err)
	}
	s.outbox, s.open = nil, nil
}

func (s *session) queue(call *sessionCall) {
	s.outbox = append(s.outbox, call)
	select {
	case s.wake <- struct{}{}:
	default:
	}
}

func (s *session) keepSending(stream skyjov1.SessionService_OpenSessionClient) {
	for {
		select {
		case <-s.wake:
		case <-s.ctx.Done():
			return
		}
		runtime.Gosched() // Callers that are ready to run get into the same message.
		for message := s.nextMessage(); len(message.Calls) > 0; message = s.nextMessage() {
			if err := stream.Send(message); err != nil {
				if err != io.EOF { // After io.EOF, Recv has the cause.
					s.end(sessionError(err))
				}
				return
			}
		}
	}
}

// nextMessage takes as much from the outbox as fits.
func (s *session) nextMessage() *skyjov1.OpenSessionRequest {
	s.mu.Lock()
	defer s.mu.Unlock()
	message, size := &skyjov1.OpenSessionRequest{}, 0
	for ; len(s.outbox) > 0; s.outbox[0], s.outbox = nil, s.outbox[1:] {
		call := s.outbox[0]
		part := call.request
		switch {
		case call.err == nil:
			part.Id = s.freeID()
		case s.open[call.id] == call:
			part = &skyjov1.Call{Id: call.id, Request: &skyjov1.Call_Cancel_{Cancel: &skyjov1.Call_Cancel{}}}
		default:
			continue // It was withdrawn before it was sent, or the server has ended it.
		}
		if size += proto.Size(messageOf(part)); size > maxMessageBytes {
			break
		}
		message.Calls = append(message.Calls, part)
		s.open[part.Id], call.id, call.request = call, part.Id, nil
	}
	return message
}

func messageOf(call *skyjov1.Call) *skyjov1.OpenSessionRequest {
	return &skyjov1.OpenSessionRequest{Calls: []*skyjov1.Call{call}}
}

func (s *session) freeID() int32 {
	for {
		s.lastID = s.lastID%math.MaxInt32 + 1
		if s.open[s.lastID] == nil {
			return s.lastID
		}
	}
}

// deliver never waits for a caller.
func (s *session) deliver(replies []*skyjov1.Reply) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, reply := range replies {
		call := s.open[reply.GetId()]
		if call == nil {
			continue
		}
		if call.err == nil && reply.GetEnd() == nil {
			select {
			case call.replies <- reply:
			default:
				s.withdrawLocked(call, errFellBehind)
			}
		}
		if reply.GetWatchGame() == nil {
			delete(s.open, call.id)
			call.finish(endError(reply.GetEnd()))
		}
	}
}
