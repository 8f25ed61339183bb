package skyjo_test

import (
	"context"
	"fmt"
	"math"
	"os"
	"regexp"
	"runtime/pprof"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/metadata"
	"google.golang.org/grpc/status"

	"example.com/skyjo"
	skyjov1 "example.com/skyjo/gen/skyjo/v1"
)

// TestMain fails if a session outlives the clients, which are all closed by then.
func TestMain(m *testing.M) {
	m.Run()
	for start := time.Now(); ; time.Sleep(20 * time.Millisecond) {
		var stacks strings.Builder
		_ = pprof.Lookup("goroutine").WriteTo(&stacks, 1)
		if !strings.Contains(stacks.String(), "skyjo.(*session") {
			return
		}
		if time.Since(start) > 30*time.Second {
			panic("goroutines were left behind:\n" + stacks.String())
		}
	}
}

// A tap is a host's client with a session, and records what that sends and tells its listener.
type tap struct {
	*skyjo.Client
	opened, reconnecting atomic.Int32
	hold                 sync.Mutex // Nothing is sent while it is locked.
	onSend               func(*skyjov1.OpenSessionRequest)

	mu   sync.Mutex
	sent []string // each message as "watch_game 1, cancel 1"
}

type tappedStream struct {
	grpc.ClientStream
	*tap
}

func (l *line) tap() *tap {
	tap := &tap{onSend: func(*skyjov1.OpenSessionRequest) {}}
	tap.Client = l.client(os.Getenv("SKYJO_API_KEY"),
		skyjo.WithSession(),
		skyjo.WithOnReconnecting(func(error) { tap.reconnecting.Add(1) }),
		skyjo.WithDialOptions(grpc.WithChainStreamInterceptor(func(
			ctx context.Context, kind *grpc.StreamDesc, conn *grpc.ClientConn, method string,
			open grpc.Streamer, options ...grpc.CallOption,
		) (grpc.ClientStream, error) {
			stream, err := open(ctx, kind, conn, method, options...)
			if err != nil || method != skyjov1.SessionService_OpenSession_FullMethodName {
				return stream, err
			}
			tap.opened.Add(1)
			return tappedStream{stream, tap}, nil
		})),
	)
	return tap
}

func (s tappedStream) SendMsg(message any) error {
	request := message.(*skyjov1.OpenSessionRequest)
	var calls []string
	for _, call := range request.Calls {
		fields := call.ProtoReflect()
		calls = append(calls, fmt.Sprint(fields.WhichOneof(fields.Descriptor().Oneofs().Get(0)).Name(), " ", call.Id))
	}
	s.mu.Lock()
	s.sent = append(s.sent, strings.Join(calls, ", "))
	s.mu.Unlock()
	s.hold.Lock()
	defer s.hold.Unlock()
	s.onSend(request)
	return s.ClientStream.SendMsg(request)
}

func (t *tap) messages() string {
	t.mu.Lock()
	defer t.mu.Unlock()
	return strings.Join(t.sent, "; ")
}

func (l *line) waitFor(holds func() bool) {
	for !holds() {
		equal(l.t, l.ctx.Err(), nil)
		time.Sleep(5 * time.Millisecond)
	}
}

func TestMovesReadsAndWatchesShareOneSessionThatOpensAtTheFirstNeed(t *testing.T) {
	l := openLine(t)
	client := l.tap()
	id := must(client.CreateGame(l.ctx, twoPeople())).Game.GameId
	equal(t, client.opened.Load(), 0)
	next := l.startWatch(client.Client, id)
	must(client.Seat(id, "ana").View(l.ctx))
	must(client.Seat(id, "ana").Move(l.ctx, reveal(0)))
	equal(t, must(next()).Game.Version, 2)
	equal(t, client.messages(), "watch_game 1; get_game 2; make_move 3")
	equal(t, l.calls(), 2)
}

func TestCallsThatAreReadyTogetherShareMessagesThatFit(t *testing.T) {
	l := openLine(t)
	client := l.tap()
	var calls sync.WaitGroup
	call := func(ctx context.Context, reason string) {
		calls.Go(func() {
			if _, err := client.Seat(strings.Repeat("x", 20_000), "").View(ctx); skyjo.Reason(err) != reason {
				t.Errorf("got %v, want %q", err, reason)
			}
		})
	}
	client.hold.Lock()
	call(l.ctx, "INVALID_FIELD")
	l.waitFor(func() bool { return client.messages() != "" })
	for range 4 {
		call(l.ctx, "INVALID_FIELD")
	}
	// A call that is given up before its turn is not sent.
	ctx, cancel := context.WithCancel(l.ctx)
	var gaveUp sync.WaitGroup
	gaveUp.Go(func() { _, _ = client.Seat("any", "ana").Move(ctx, draw) })
	l.waitFor(func() bool { return skyjo.Unsent(client.Client) == 5 })
	cancel()
	gaveUp.Wait()
	client.hold.Unlock()
	calls.Wait()
	withoutIDs := regexp.MustCompile(` \d+`).ReplaceAllString(client.messages(), "")
	equal(t, withoutIDs, "get_game; get_game, get_game, get_game; get_game")
}

func TestACallThatCannotBeSentFailsAlone(t *testing.T) {
	l := openLine(t)
	id, _ := l.newGame()
	client := l.tap()
	next := l.startWatch(client.Client, id)
	tooLarge := client.Seat(id, strings.Repeat("é", 35_000))
	failsWith(t, errorOf(tooLarge.Move(l.ctx, draw)), codes.ResourceExhausted, "REQUEST_TOO_LARGE")
	failsWith(t, errorOf(pull(t, tooLarge.Watch(l.ctx))()), codes.ResourceExhausted, "REQUEST_TOO_LARGE")
	failsWith(t, errorOf(client.Seat(id, "not UTF-8: \xff").View(l.ctx)), codes.Internal, "")
	must(client.Seat(id, "ana").Move(l.ctx, reveal(0)))
	equal(t, must(next()).Game.Version, 2)
	equal(t, client.messages(), "watch_game 1; make_move 2")
}

func TestARefusalHasTheSameStatusAsWithoutASession(t *testing.T) {
	l := openLine(t)
	plain := status.Convert(errorOf(l.host.Seat("bad id", "").View(l.ctx))).Details()
	inSession := status.Convert(errorOf(l.inSession().host.Seat("bad id", "").View(l.ctx))).Details()
	equal(t, fmt.Sprint(inSession), fmt.Sprint(plain))
	equal(t, len(plain), 1)
}

func connected(presence *skyjov1.Presence) string {
	return strings.Join(presence.GetConnectedIds(), " ")
}

func TestLeavingAWatchCancelsOnlyThatWatch(t *testing.T) {
	l := openLine(t)
	request := twoPeople()
	request.Rules = &skyjov1.Rules{Presence: true}
	id := must(l.host.CreateGame(l.ctx, request)).Game.GameId
	client := l.tap()
	next := pull(t, client.Seat(id, "ana").Watch(l.ctx))
	must(next())
	for range client.Seat(id, "ben").Watch(l.ctx) {
		equal(t, connected(must(next()).Presence), "ana ben")
		break
	}
	equal(t, connected(must(next()).Presence), "ana")
	equal(t, client.messages(), "watch_game 1; watch_game 2; cancel 2")
}

func TestIDsWrapAndSkipThoseInUse(t *testing.T) {
	l := openLine(t)
	id, _ := l.newGame()
	client := l.tap()
	l.startWatch(client.Client, id)
	skyjo.SetLastID(client.Client, math.MaxInt32-1)
	for range 2 {
		must(client.Seat(id, "").View(l.ctx))
	}
	equal(t, client.messages(), "watch_game 1; get_game 2147483647; get_game 2")
}

func TestAnErrorOfTheWholeSessionCountsAsALostConnection(t *testing.T) {
	l := openLine(t)
	id, _ := l.newGame()
	client := l.tap()
	client.onSend = func(request *skyjov1.OpenSessionRequest) {
		if client.opened.Load() == 1 {
			request.Calls = slices.Insert(request.Calls, 0, &skyjov1.Call{}) // A call of no kind is INVALID_FIELD.
		}
	}
	equal(t, must(client.Seat(id, "ana").Move(l.ctx, reveal(0))).Game.Version, 2)
	equal(t, client.opened.Load(), 2)
}

func TestACallersOwnDeadlineDoesNotEndTheSession(t *testing.T) {
	l := openLine(t)
	id, _ := l.newGame()
	client := l.tap()
	must(client.Seat(id, "").View(l.ctx))
	client.hold.Lock()
	ctx, cancel := context.WithTimeout(l.ctx, 50*time.Millisecond)
	defer cancel()
	equal(t, errorOf(client.Seat(id, "").View(ctx)), context.DeadlineExceeded)
	client.hold.Unlock()
	must(client.Seat(id, "").View(l.ctx))
	equal(t, client.opened.Load(), 1)
}

func TestASessionIsReplacedOnlyAfterALongSilence(t *testing.T) {
	const silence = 5 * time.Second
	l := openLine(t)
	id, _ := l.newGame()
	client := l.tap()
	skyjo.SetMaxSilence(client.Client, silence)
	next := l.startWatch(client.Client, id)
	for start := time.Now(); time.Since(start) < silence*5/4; time.Sleep(silence / 16) {
		must(client.Seat(id, "").View(l.ctx))
	}
	equal(t, client.opened.Load(), 1)
	l.do("stall_streams")
	must(l.host.SetPaused(l.ctx, &skyjov1.SetPausedRequest{GameId: id, Paused: true}))
	equal(t, must(next()).Game.Version, 2)
	equal(t, client.reconnecting.Load(), 1)
}

type token string

func (t token) GetRequestMetadata(context.Context, ...string) (map[string]string, error) {
	return map[string]string{"authorization": "Bearer " + string(t)}, nil
}

func (token) RequireTransportSecurity() bool { return false }

func TestACallKeepsACredentialOfItsOwn(t *testing.T) {
	bothWays(t, func(t *testing.T, l *line) {
		id, created := l.newGame()
		client, request := l.client(""), &skyjov1.GetGameRequest{GameId: id}
		asAna := metadata.AppendToOutgoingContext(l.ctx, "authorization", "Bearer "+created.SeatTokens["ana"])
		equal(t, must(client.GetGame(asAna, request)).Game.ViewerId, "ana")
		equal(t, must(pull(t, client.Seat(id, "").Watch(asAna))()).Game.ViewerId, "ana")
		asBen := grpc.PerRPCCredentials(token(created.SeatTokens["ben"]))
		equal(t, must(client.GetGame(l.ctx, request, asBen)).Game.ViewerId, "ben")
		failsWith(t, errorOf(client.GetGame(l.ctx, request)), codes.Unauthenticated, "BAD_CREDENTIAL")
	})
}
