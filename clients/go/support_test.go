package skyjo_test

import (
	"context"
	"errors"
	"io"
	"iter"
	"net/http"
	"os"
	"strconv"
	"testing"
	"time"

	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"

	"example.com/skyjo"
	skyjov1 "example.com/skyjo/gen/skyjo/v1"
)

// patient keeps a slow machine from causing retries, which the tests count.
var patient = []skyjo.Option{skyjo.WithTimeout(2 * time.Minute), skyjo.WithAttemptTimeout(time.Minute)}

// A line leads to a real server. Its faults are those of tests/clients/remote_control.py.
type line struct {
	t       *testing.T
	ctx     context.Context
	address string
	host    *skyjo.Client
	session bool // whether its clients use WithSession
}

func openLine(t *testing.T) *line {
	t.Parallel()
	if os.Getenv("REMOTE_CONTROL") == "" {
		t.Fatal("these tests need their servers: run make test-client-go")
	}
	ctx, cancel := context.WithTimeout(context.Background(), 3*time.Minute)
	t.Cleanup(cancel)
	l := &line{t: t, ctx: ctx, address: post("open")}
	l.host = l.client(os.Getenv("SKYJO_API_KEY"))
	return l
}

// inSession returns the same line, for clients that use a session.
func (l *line) inSession() *line {
	other := &line{t: l.t, ctx: l.ctx, address: l.address, session: true}
	other.host = other.client(os.Getenv("SKYJO_API_KEY"))
	return other
}

// bothWays runs a test without a session and with one, each on a line of its own.
func bothWays(t *testing.T, test func(*testing.T, *line)) {
	t.Parallel()
	t.Run("plain", func(t *testing.T) { test(t, openLine(t)) })
	t.Run("session", func(t *testing.T) { test(t, openLine(t).inSession()) })
}

func post(path string) string {
	response := must(http.Post(os.Getenv("REMOTE_CONTROL")+"/"+path, "", nil))
	defer response.Body.Close()
	return string(must(io.ReadAll(response.Body)))
}

func (l *line) do(action string) string {
	return post(l.address + "/" + action)
}

func (l *line) calls() int {
	return must(strconv.Atoi(l.do("calls")))
}

func (l *line) client(credential string, options ...skyjo.Option) *skyjo.Client {
	if l.session {
		options = append(options, skyjo.WithSession())
	}
	client := must(skyjo.NewClient(l.address, credential, append(patient, options...)...))
	l.t.Cleanup(func() { client.Close() })
	return client
}

// countAttempts also counts those in a session, which the line cannot.
func countAttempts(count *int) skyjo.Option {
	return skyjo.WithDialOptions(grpc.WithChainUnaryInterceptor(func(
		ctx context.Context, method string, request, reply any,
		conn *grpc.ClientConn, invoke grpc.UnaryInvoker, options ...grpc.CallOption,
	) error {
		*count++
		return invoke(ctx, method, request, reply, conn, options...)
	}))
}

func twoPeople() *skyjov1.CreateGameRequest {
	return &skyjov1.CreateGameRequest{Players: []*skyjov1.Seat{{PlayerId: "ana"}, {PlayerId: "ben"}}}
}

func (l *line) newGame() (id string, created *skyjov1.CreateGameResponse) {
	created = must(l.host.CreateGame(l.ctx, twoPeople()))
	return created.Game.GameId, created
}

// startWatch returns a watch that has given its first view.
func (l *line) startWatch(client *skyjo.Client, id string) func() (*skyjov1.WatchGameResponse, error) {
	next := pull(l.t, client.WatchGame(l.ctx, &skyjov1.WatchGameRequest{GameId: id}))
	must(next())
	return next
}

var draw = &skyjov1.Move{Kind: &skyjov1.Move_Draw_{Draw: &skyjov1.Move_Draw{}}}

func reveal(position int32) *skyjov1.Move {
	return &skyjov1.Move{Kind: &skyjov1.Move_Reveal{Reveal: position}}
}

// pull returns a function that gives a watch's next message.
func pull[T any](t *testing.T, watch iter.Seq2[T, error]) func() (T, error) {
	next, stop := iter.Pull2(watch)
	t.Cleanup(stop)
	return func() (T, error) {
		message, err, ok := next()
		if !ok {
			return message, io.EOF
		}
		return message, err
	}
}

func errorOf[T any](_ T, err error) error {
	return err
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func equal[T comparable](t *testing.T, got, want T) {
	t.Helper()
	if got != want {
		t.Fatalf("got %v, want %v", got, want)
	}
}

func failsWith(t *testing.T, err error, code codes.Code, reason string) *skyjo.Error {
	t.Helper()
	failure, ok := errors.AsType[*skyjo.Error](err)
	if !ok || failure.Code != code || skyjo.Reason(err) != reason {
		t.Fatalf("got %v, want %v %s", err, code, reason)
	}
	return failure
}
