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
	l := openLine(t, "shared")
	err := errorOf(l.host.CreateGame(l.ctx, &skyjov1.CreateGameRequest{}))
	failure := failsWith(t, err, codes.InvalidArgument, "INVALID_FIELD")
	equal(t, failure.Metadata["field"], "players")
	equal(t, strings.Contains(failure.Message, "players"), true)
	equal(t, err.Error(), "skyjo: INVALID_FIELD: "+failure.Message)
	equal(t, status.Code(err), codes.InvalidArgument)
	equal(t, l.calls(), 1)
}

func TestAClientActsWithItsOwnCredential(t *testing.T) {
	l := openLine(t, "shared")
	id, created := l.newGame()
	ana := l.client(created.SeatTokens["ana"] + "\r\n")
	equal(t, must(ana.Seat(id, "").View(l.ctx)).ViewerId, "ana")
	failsWith(t, errorOf(ana.Seat(id, "ben").View(l.ctx)), codes.PermissionDenied, "NOT_ALLOWED")
	failsWith(t, errorOf(l.client("").Seat(id, "").View(l.ctx)), codes.Unauthenticated, "BAD_CREDENTIAL")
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
	trusting := l.client(os.Getenv("SKYJO_API_KEY"), skyjo.WithTLS(&tls.Config{RootCAs: authorities}))
	equal(t, must(trusting.CreateGame(l.ctx, twoPeople())).Game.Version, 1)

	// With an hour for retries, only an error that is not retried comes before the test's deadline.
	wary := l.client(os.Getenv("SKYJO_API_KEY"), skyjo.WithTLS(nil), skyjo.WithTimeout(time.Hour))
	failure := failsWith(t, errorOf(wary.CreateGame(l.ctx, twoPeople())), codes.Unavailable, "")
	equal(t, strings.Contains(failure.Message, "certificate"), true)
}

func TestClosingAClientEndsItsWatchesAndCalls(t *testing.T) {
	l := openLine(t, "shared")
	id, created := l.newGame()
	client := l.client(created.SeatTokens["ana"], skyjo.WithTimeout(time.Hour))
	next := pull(t, client.Seat(id, "").Watch(l.ctx))
	must(next())
	equal(t, client.Close(), nil)
	failsWith(t, errorOf(next()), codes.Canceled, "")
	failsWith(t, errorOf(client.Seat(id, "").View(l.ctx)), codes.Canceled, "")
}
