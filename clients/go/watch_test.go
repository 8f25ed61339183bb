package skyjo_test

import (
	"context"
	"io"
	"os"
	"slices"
	"testing"
	"time"

	"google.golang.org/grpc/codes"

	"example.com/skyjo"
	skyjov1 "example.com/skyjo/gen/skyjo/v1"
)

func TestAResumedWatchRepeatsNothing(t *testing.T) {
	bothWays(t, "shared", func(t *testing.T, l *line) {
		id, _ := l.newGame()
		next := pull(t, l.host.WatchGame(l.ctx, &skyjov1.WatchGameRequest{GameId: id}))
		equal(t, must(next()).Game.Version, 1)
		l.do("cut")
		l.afterNextCall(func() { must(l.host.AbortGame(l.ctx, &skyjov1.AbortGameRequest{GameId: id})) })
		equal(t, must(next()).Game.Version, 2)
		equal(t, errorOf(next()), io.EOF)
	})
}

func TestAWatchNoticesADeadConnection(t *testing.T) {
	t.Parallel()
	for _, kind := range []string{"shared", "aging"} {
		t.Run(kind, func(t *testing.T) {
			l := openLine(t, kind)
			id, created := l.newGame()
			watches := l.watchBothWays(id)
			for _, next := range watches {
				must(next())
			}
			if kind == "aging" {
				l.do("grow_old")
			}
			l.do("go_silent")
			must(l.client(created.SeatTokens["ana"]).Seat(id, "").Move(l.ctx, reveal(0)))
			for _, next := range watches {
				equal(t, must(next()).Game.Version, 2)
			}
		})
	}
}

func TestAWatchThatIsAheadOfTheStoreFailsEvenIfItMayWaitForEver(t *testing.T) {
	bothWays(t, "shared", func(t *testing.T, l *line) {
		id, created := l.newGame()
		client := l.client(created.SpectatorToken, skyjo.WithTimeout(skyjo.Forever))
		next := pull(t, client.WatchGame(l.ctx, &skyjov1.WatchGameRequest{GameId: id, AfterVersion: new(int32(2))}))
		failsWith(t, errorOf(next()), codes.OutOfRange, "VERSION_AHEAD")
	})
}

func TestAWatchThatIsNotAnsweredGivesUp(t *testing.T) {
	bothWays(t, "shared", func(t *testing.T, l *line) {
		id, created := l.newGame()
		client := l.client(created.SpectatorToken, skyjo.WithTimeout(time.Second))
		l.do("go_deaf")
		failsWith(t, errorOf(pull(t, client.Seat(id, "").Watch(l.ctx))()), codes.DeadlineExceeded, "")
	})
}

func TestAWatchThatIsAlwaysRefusedGivesUp(t *testing.T) {
	bothWays(t, "strict", func(t *testing.T, l *line) {
		id, created := l.newGame()
		request := &skyjov1.WatchGameRequest{GameId: id}
		must(pull(t, l.client(created.SpectatorToken).WatchGame(l.ctx, request))())
		oneTooMany := l.client(created.SpectatorToken, skyjo.WithTimeout(8*time.Second))
		err := errorOf(pull(t, oneTooMany.WatchGame(l.ctx, request))())
		equal(t, failsWith(t, err, codes.ResourceExhausted, "RATE_LIMITED").RetryAfter() > 0, true)
	})
}

func TestAReplacedTokenEndsAWatch(t *testing.T) {
	bothWays(t, "shared", func(t *testing.T, l *line) {
		id, created := l.newGame()
		next := pull(t, l.client(created.SpectatorToken).WatchGame(l.ctx, &skyjov1.WatchGameRequest{GameId: id}))
		must(next())
		must(l.host.IssueToken(l.ctx, &skyjov1.IssueTokenRequest{GameId: id, Rotate: true}))
		failsWith(t, errorOf(next()), codes.Unauthenticated, "BAD_CREDENTIAL")
		equal(t, errorOf(next()), io.EOF)
	})
}

func TestCancellingEndsAWatch(t *testing.T) {
	bothWays(t, "shared", func(t *testing.T, l *line) {
		id, _ := l.newGame()
		ctx, cancel := context.WithCancel(l.ctx)
		next := pull(t, l.host.WatchGame(ctx, &skyjov1.WatchGameRequest{GameId: id}))
		must(next())
		go cancel()
		equal(t, errorOf(next()), context.Canceled)
		equal(t, errorOf(next()), io.EOF)
	})
}

func TestResultsResumeAfterARestartWithNoGapOrRepeat(t *testing.T) {
	l := openLine(t, "own")
	next := pull(t, l.host.WatchResults(l.ctx, &skyjov1.WatchResultsRequest{}))
	first := l.abortedGame()
	equal(t, must(next()).Game.GameId, first)
	l.do("terminate")
	l.do("start")
	later := []string{l.abortedGame(), l.abortedGame()}
	got := []string{must(next()).Game.GameId, must(next()).Game.GameId}
	equal(t, slices.Equal(slices.Sorted(slices.Values(got)), slices.Sorted(slices.Values(later))), true)
}

func TestAQuietWatchGetsItsWholeTimeoutForEachBreak(t *testing.T) {
	const timeout = 5 * time.Second
	l := openLine(t, "own")
	l.afterNextCall(func() {
		time.Sleep(timeout) // The timeout itself has to pass.
		l.do("cut")
		l.abortedGame()
	})
	client := l.client(os.Getenv("SKYJO_API_KEY"), skyjo.WithTimeout(timeout))
	equal(t, must(pull(t, client.WatchResults(l.ctx, nil))()).Game.Phase, skyjov1.Phase_PHASE_ABORTED)
}
