package skyjo_test

import (
	"context"
	"errors"
	"io"
	"iter"
	"net/http"
	"os"
	"strconv"
	"sync"
	"testing"
	"time"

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
}

func openLine(t *testing.T, kind string) *line {
	t.Parallel()
	if os.Getenv("REMOTE_CONTROL") == "" {
		t.Fatal("these tests need their servers: run make test-client-go")
	}
	ctx, cancel := context.WithTimeout(context.Background(), 3*time.Minute)
	t.Cleanup(cancel)
	l := &line{t: t, ctx: ctx, address: post("open/" + kind)}
	l.host = l.client(os.Getenv("SKYJO_API_KEY"))
	return l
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

// afterNextCall runs action once the line has carried one more call. The test's end waits for it.
func (l *line) afterNextCall(action func()) {
	before := l.calls()
	var running sync.WaitGroup
	l.t.Cleanup(running.Wait)
	running.Go(func() {
		for l.t.Context().Err() == nil && l.calls() == before {
			time.Sleep(20 * time.Millisecond)
		}
		action()
	})
}

func (l *line) client(credential string, options ...skyjo.Option) *skyjo.Client {
	client := must(skyjo.NewClient(l.address, credential, append(patient, options...)...))
	l.t.Cleanup(func() { client.Close() })
	return client
}

func twoPeople() *skyjov1.CreateGameRequest {
	return &skyjov1.CreateGameRequest{Players: []*skyjov1.Seat{{PlayerId: "ana"}, {PlayerId: "ben"}}}
}

func (l *line) newGame() (id string, created *skyjov1.CreateGameResponse) {
	created = must(l.host.CreateGame(l.ctx, twoPeople()))
	return created.Game.GameId, created
}

func (l *line) abortedGame() string {
	id, _ := l.newGame()
	must(l.host.AbortGame(l.ctx, &skyjov1.AbortGameRequest{GameId: id}))
	return id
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
