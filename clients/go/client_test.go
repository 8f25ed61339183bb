// These tests are of what is Go's own. What every client promises is in tests/clients/promises.
package skyjo_test

import (
	"context"
	"errors"
	"os"
	"strings"
	"testing"
	"time"

	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"
	"google.golang.org/protobuf/types/known/durationpb"

	"example.com/skyjo"
	skyjov1 "example.com/skyjo/gen/skyjo/v1"
)

func TestARefusalIsAnErrorWithAStatusAndIsNotRepeated(t *testing.T) {
	bothWays(t, func(t *testing.T, l *line) {
		calls := 0
		client := l.client(os.Getenv("SKYJO_API_KEY"), countAttempts(&calls))
		err := errorOf(client.GetGame(l.ctx, nil))
		failure := failsWith(t, err, codes.InvalidArgument, "INVALID_FIELD")
		equal(t, err.Error(), "skyjo: INVALID_FIELD: "+failure.Message)
		equal(t, status.Code(err), codes.InvalidArgument)
		equal(t, calls, 1)

		err = errorOf(client.GetGame(l.ctx, &skyjov1.GetGameRequest{GameId: strings.Repeat("x", 70_000)}))
		failsWith(t, err, codes.ResourceExhausted, "REQUEST_TOO_LARGE")
		equal(t, calls, 2)
	})
}

func TestBadSettingsAreRefusedWithoutShowingTheCredential(t *testing.T) {
	err := errorOf(skyjo.NewClient("127.0.0.1:1", "top\nsecret"))
	equal(t, err.Error(), "skyjo: the credential must be printable ASCII, without spaces")
	err = errorOf(skyjo.NewClient("127.0.0.1:1", "", skyjo.WithTimeout(0)))
	equal(t, err.Error(), "skyjo: a timeout must be above zero")
}

func TestAFailureOnTheCallersOwnSideIsNotRepeated(t *testing.T) {
	bothWays(t, func(t *testing.T, l *line) {
		client := l.client("", skyjo.WithTimeout(skyjo.Forever))
		failsWith(t, errorOf(client.GetGame(l.ctx, &skyjov1.GetGameRequest{GameId: "not UTF-8: \xff"})), codes.Internal, "")

		refuse := func(context.Context, string, any, any, *grpc.ClientConn, grpc.UnaryInvoker, ...grpc.CallOption) error {
			return errors.New("not now")
		}
		client = l.client("", skyjo.WithTimeout(skyjo.Forever), skyjo.WithDialOptions(grpc.WithChainUnaryInterceptor(refuse)))
		failsWith(t, errorOf(client.ListGames(l.ctx, nil)), codes.Unknown, "")
	})
}

func TestRetriesEndWithTheContext(t *testing.T) {
	bothWays(t, func(t *testing.T, l *line) {
		l.do("refuse")
		ctx, cancel := context.WithTimeout(l.ctx, 200*time.Millisecond)
		defer cancel()
		equal(t, errorOf(l.host.Seat("any", "").View(ctx)), context.DeadlineExceeded)
	})
}

func TestTheCallersRequestIsLeftAsItWas(t *testing.T) {
	l := openLine(t)
	creation, feed := twoPeople(), &skyjov1.WatchTurnsRequest{}
	creation.NotifyAfter = durationpb.New(0)
	must(l.host.CreateGame(l.ctx, creation))
	equal(t, creation.GameId, "")
	must(pull(t, l.host.WatchTurns(l.ctx, feed))())
	equal(t, feed.Cursor, "")
}
