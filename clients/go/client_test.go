package skyjo_test

import (
	"crypto/tls"
	"crypto/x509"
	"os"
	"strings"
	"testing"
	"time"

	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"
	"google.golang.org/protobuf/proto"

	"example.com/skyjo"
	skyjov1 "example.com/skyjo/gen/skyjo/v1"
)

func TestARefusalCarriesItsStatusReasonMessageAndMetadata(t *testing.T) {
	bothWays(t, "shared", func(t *testing.T, l *line) {
		calls := 0
		err := errorOf(l.client(os.Getenv("SKYJO_API_KEY"), countAttempts(&calls)).GetGame(l.ctx, nil))
		failure := failsWith(t, err, codes.InvalidArgument, "INVALID_FIELD")
		equal(t, failure.Metadata["field"], "game_id")
		equal(t, strings.Contains(failure.Message, "game_id"), true)
		equal(t, err.Error(), "skyjo: INVALID_FIELD: "+failure.Message)
		equal(t, status.Code(err), codes.InvalidArgument)
		equal(t, calls, 1)
	})
}

func TestAClientActsWithItsOwnCredential(t *testing.T) {
	bothWays(t, "shared", func(t *testing.T, l *line) {
		id, created := l.newGame()
		ana := l.client(created.SeatTokens["ana"] + "\r\n")
		equal(t, must(ana.Seat(id, "").View(l.ctx)).ViewerId, "ana")
		failsWith(t, errorOf(ana.Seat(id, "ben").View(l.ctx)), codes.PermissionDenied, "NOT_ALLOWED")
		failsWith(t, errorOf(l.client("").Seat(id, "").View(l.ctx)), codes.Unauthenticated, "BAD_CREDENTIAL")
	})
}

func TestAnAnswerMayBeLargerThanFourMiB(t *testing.T) {
	l := openLine(t, "long-pages")
	request := twoPeople()
	request.Labels = map[string]string{}
	for _, key := range "abcdefghijklmnop" {
		request.Labels[string(key)] = strings.Repeat("🂠", 256)
	}
	for range 260 {
		must(l.host.CreateGame(l.ctx, request))
	}
	equal(t, proto.Size(must(l.host.ListGames(l.ctx, &skyjov1.ListGamesRequest{PageSize: 1000}))) > 4<<20, true)
}

func TestBadSettingsAreRefusedWithoutShowingTheCredential(t *testing.T) {
	err := errorOf(skyjo.NewClient("127.0.0.1:1", "top\nsecret"))
	equal(t, err.Error(), "skyjo: the credential must be printable ASCII, without spaces")
	err = errorOf(skyjo.NewClient("127.0.0.1:1", "", skyjo.WithTimeout(0)))
	equal(t, err.Error(), "skyjo: a timeout must be above zero")
}

func TestTLSTrustsTheGivenAuthorityAndNoOther(t *testing.T) {
	l := openLine(t, "tls")
	authorities := x509.NewCertPool()
	authorities.AppendCertsFromPEM(must(os.ReadFile(os.Getenv("TEST_CA"))))
	for _, l := range []*line{l, l.inSession()} {
		trusting := l.client(os.Getenv("SKYJO_API_KEY"), skyjo.WithTLS(&tls.Config{RootCAs: authorities}))
		id := must(trusting.CreateGame(l.ctx, twoPeople())).Game.GameId
		equal(t, must(trusting.Seat(id, "").View(l.ctx)).Version, 1)

		// With an hour for retries, only an error that is not retried comes before the test's deadline.
		wary := l.client(os.Getenv("SKYJO_API_KEY"), skyjo.WithTLS(nil), skyjo.WithTimeout(time.Hour))
		failure := failsWith(t, errorOf(wary.Seat(id, "").View(l.ctx)), codes.Unavailable, "")
		equal(t, strings.Contains(failure.Message, "certificate"), true)
	}
}

func TestClosingAClientEndsItsWatchesAndCalls(t *testing.T) {
	bothWays(t, "shared", func(t *testing.T, l *line) {
		id, created := l.newGame()
		client := l.client(created.SeatTokens["ana"], skyjo.WithTimeout(time.Hour))
		next := pull(t, client.Seat(id, "").Watch(l.ctx))
		must(next())
		equal(t, client.Close(), nil)
		failsWith(t, errorOf(next()), codes.Canceled, "")
		failsWith(t, errorOf(client.Seat(id, "").View(l.ctx)), codes.Canceled, "")
	})
}
