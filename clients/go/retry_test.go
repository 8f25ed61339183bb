package skyjo_test

import (
	"context"
	"errors"
	"fmt"
	"os"
	"strings"
	"testing"
	"time"

	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/protobuf/types/descriptorpb"

	"example.com/skyjo"
	skyjov1 "example.com/skyjo/gen/skyjo/v1"
)

func TestAMoveWhoseReplyGoesMissingIsMadeOnce(t *testing.T) {
	t.Parallel()
	for fault, patience := range map[string]time.Duration{
		"lose_reply": time.Minute, "reset_reply": time.Minute, "end_reply": time.Minute,
		"delay_reply": 2 * time.Second,
	} {
		t.Run(fault, func(t *testing.T) {
			bothWays(t, "shared", func(t *testing.T, l *line) {
				id, created := l.newGame()
				ana := l.client(created.SeatTokens["ana"], skyjo.WithAttemptTimeout(patience)).Seat(id, "")
				l.do(fault)
				moved := must(ana.Move(l.ctx, reveal(0)))
				equal(t, moved.Duplicate, true)
				equal(t, moved.Game.Version, 2)
				equal(t, must(ana.Move(l.ctx, reveal(1))).Game.Version, 3)
			})
		})
	}
}

func TestACreationWhoseReplyIsLostMakesOneGame(t *testing.T) {
	l := openLine(t, "own")
	request := twoPeople()
	l.do("lose_reply")
	created := must(l.host.CreateGame(l.ctx, request))
	equal(t, l.calls(), 2)
	equal(t, created.Duplicate, true)
	games := must(l.host.ListGames(l.ctx, &skyjov1.ListGamesRequest{})).Games
	equal(t, len(games), 1)
	equal(t, games[0].GameId, created.Game.GameId)
	equal(t, request.GameId, "")
}

func TestTheCallersOwnIDsAreKept(t *testing.T) {
	bothWays(t, "shared", func(t *testing.T, l *line) {
		request := twoPeople()
		id := fmt.Sprint("match-", l.session)
		request.GameId = id
		equal(t, must(l.host.CreateGame(l.ctx, request)).Duplicate, false)
		equal(t, must(l.host.CreateGame(l.ctx, request)).Game.GameId, id)
		move := &skyjov1.MakeMoveRequest{GameId: id, PlayerId: "ana", Move: reveal(0), RequestId: "first"}
		equal(t, must(l.host.MakeMove(l.ctx, move)).Duplicate, false)
		equal(t, must(l.host.MakeMove(l.ctx, move)).Duplicate, true)
	})
}

func TestARotationWhoseReplyIsLostIsNotRepeated(t *testing.T) {
	l := openLine(t, "shared")
	id, created := l.newGame()
	l.do("lose_reply")
	equal(t, must(l.host.IssueToken(l.ctx, &skyjov1.IssueTokenRequest{GameId: id})).Token, created.SpectatorToken)
	before := l.calls()
	l.do("lose_reply")
	err := errorOf(l.host.IssueToken(l.ctx, &skyjov1.IssueTokenRequest{GameId: id, Rotate: true}))
	failsWith(t, err, codes.Unavailable, "")
	equal(t, l.calls(), before+1)
}

func TestARateLimitIsWaitedOutForAsLongAsTheServerAsks(t *testing.T) {
	bothWays(t, "strict", func(t *testing.T, l *line) {
		id, created := l.newGame()
		calls := 0
		ana := l.client(created.SeatTokens["ana"], countAttempts(&calls)).Seat(id, "")
		for range 3 {
			must(ana.View(l.ctx))
		}
		if calls > 5 {
			t.Fatalf("three views took %d calls, but none should be refused twice", calls)
		}
	})
}

func TestARequestThatIsTooLargeIsNotRepeated(t *testing.T) {
	bothWays(t, "shared", func(t *testing.T, l *line) {
		calls := 0
		client := l.client(os.Getenv("SKYJO_API_KEY"), countAttempts(&calls))
		err := errorOf(client.GetGame(l.ctx, &skyjov1.GetGameRequest{GameId: strings.Repeat("x", 70_000)}))
		failsWith(t, err, codes.ResourceExhausted, "REQUEST_TOO_LARGE")
		equal(t, calls, 1)
	})
}

func TestAFailureOnTheCallersOwnSideIsNotRepeated(t *testing.T) {
	bothWays(t, "shared", func(t *testing.T, l *line) {
		client := l.client("", skyjo.WithTimeout(skyjo.Forever))
		failsWith(t, errorOf(client.GetGame(l.ctx, &skyjov1.GetGameRequest{GameId: "not UTF-8: \xff"})), codes.Internal, "")

		refuse := func(context.Context, string, any, any, *grpc.ClientConn, grpc.UnaryInvoker, ...grpc.CallOption) error {
			return errors.New("not now")
		}
		client = l.client("", skyjo.WithTimeout(skyjo.Forever), skyjo.WithDialOptions(grpc.WithChainUnaryInterceptor(refuse)))
		failsWith(t, errorOf(client.ListGames(l.ctx, nil)), codes.Unknown, "")
	})
}

func TestRetriesEndWithTheTimeoutOrTheContext(t *testing.T) {
	bothWays(t, "shared", func(t *testing.T, l *line) {
		l.do("refuse")
		hasty := l.client(os.Getenv("SKYJO_API_KEY"), skyjo.WithTimeout(3*time.Second))
		failsWith(t, errorOf(hasty.Seat("any", "").View(l.ctx)), codes.Unavailable, "")
		failsWith(t, errorOf(pull(t, hasty.WatchGame(l.ctx, nil))()), codes.Unavailable, "")

		ctx, cancel := context.WithTimeout(l.ctx, 200*time.Millisecond)
		defer cancel()
		equal(t, errorOf(l.host.Seat("any", "").View(ctx)), context.DeadlineExceeded)
	})
}

// The client repeats every request that makeRepeatable does not name.
func TestOnlyThreeCallsAreNotIdempotentByThemselves(t *testing.T) {
	var names []string
	methods := skyjov1.File_skyjo_v1_game_service_proto.Services().ByName("GameService").Methods()
	for i := range methods.Len() {
		if methods.Get(i).Options().(*descriptorpb.MethodOptions).IdempotencyLevel == nil {
			names = append(names, string(methods.Get(i).Name()))
		}
	}
	equal(t, strings.Join(names, " "), "CreateGame MakeMove IssueToken")
}
