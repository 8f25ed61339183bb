package skyjo_test

import (
	"context"
	"io"
	"testing"

	"google.golang.org/grpc/codes"
	"google.golang.org/protobuf/types/known/durationpb"

	skyjov1 "example.com/skyjo/gen/skyjo/v1"
)

func TestAnErrorIsTheLastThingThatAnIteratorYields(t *testing.T) {
	bothWays(t, func(t *testing.T, l *line) {
		id, created := l.newGame()
		next := l.startWatch(l.client(created.SpectatorToken), id)
		must(l.host.IssueToken(l.ctx, &skyjov1.IssueTokenRequest{GameId: id, Rotate: true}))
		failsWith(t, errorOf(next()), codes.Unauthenticated, "BAD_CREDENTIAL")
		equal(t, errorOf(next()), io.EOF)

		nextTurn := pull(t, l.host.Seat("missing", "ana").Turns(l.ctx))
		failsWith(t, errorOf(nextTurn()), codes.NotFound, "GAME_NOT_FOUND")
		equal(t, errorOf(nextTurn()), io.EOF)
	})
}

func TestAWatchTakesNilForAnEmptyRequest(t *testing.T) {
	l := openLine(t)
	request := twoPeople()
	request.NotifyAfter = durationpb.New(0)
	must(l.host.CreateGame(l.ctx, request))
	must(pull(t, l.host.WatchTurns(l.ctx, nil))())
	id, _ := l.newGame()
	must(l.host.AbortGame(l.ctx, &skyjov1.AbortGameRequest{GameId: id}))
	must(pull(t, l.host.WatchResults(l.ctx, nil))())
	failsWith(t, errorOf(pull(t, l.host.WatchGame(l.ctx, nil))()), codes.InvalidArgument, "INVALID_FIELD")
}

func TestCancellingEndsAWatch(t *testing.T) {
	bothWays(t, func(t *testing.T, l *line) {
		id, _ := l.newGame()
		ctx, cancel := context.WithCancel(l.ctx)
		next := pull(t, l.host.WatchGame(ctx, &skyjov1.WatchGameRequest{GameId: id}))
		must(next())
		go cancel()
		equal(t, errorOf(next()), context.Canceled)
		equal(t, errorOf(next()), io.EOF)
	})
}

func TestASeatsWatchWithholdsATableThatAMoveHasOvertaken(t *testing.T) {
	bothWays(t, func(t *testing.T, l *line) {
		id, _ := l.newGame()
		ana := l.host.Seat(id, "ana")
		next := pull(t, ana.Watch(l.ctx))
		must(next())
		// Once the server has told another watcher of version 2, it has told this one too.
		other := pull(t, l.host.WatchGame(l.ctx, &skyjov1.WatchGameRequest{GameId: id}))
		must(other())
		must(ana.Move(l.ctx, reveal(0)))
		must(other())
		must(ana.Move(l.ctx, reveal(1)))

		overtaken := must(next())
		equal(t, overtaken.Game, nil)
		equal(t, overtaken.Events[0].Version, 2)
		equal(t, must(next()).Game.Version, 3)
	})
}
