package skyjo_test

import (
	"os"
	"testing"

	"google.golang.org/grpc/codes"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/types/known/durationpb"

	skyjov1 "example.com/skyjo/gen/skyjo/v1"
)

// gameAgainstABot waits only for this player, and so puts one entry into the feed of turns.
func (l *line) gameAgainstABot(player string) string {
	return must(l.host.CreateGame(l.ctx, &skyjov1.CreateGameRequest{
		Players:     []*skyjov1.Seat{{PlayerId: player}, {PlayerId: "bot", Bot: skyjov1.BotLevel_BOT_LEVEL_EASY.Enum()}},
		NotifyAfter: durationpb.New(0),
	})).Game.GameId
}

func TestTheFeedOfTurnsResumesAfterARestartAndSharesItsCursorsWithItsPages(t *testing.T) {
	l := openLine(t, "own")
	request := &skyjov1.WatchTurnsRequest{}
	next := pull(t, l.host.WatchTurns(l.ctx, request))
	var turns []*skyjov1.Turn
	for _, player := range []string{"ana", "ben", "cleo"} {
		if player == "cleo" {
			l.do("terminate")
			l.do("start")
		}
		id := l.gameAgainstABot(player)
		turn := must(next()).Turn
		equal(t, turn.Game.GameId+" "+turn.PlayerId, id+" "+player)
		turns = append(turns, turn)
	}
	equal(t, request.Cursor, "")

	l.do("lose_reply")
	page := must(l.host.ListTurns(l.ctx, &skyjov1.ListTurnsRequest{Cursor: turns[0].Cursor, PageSize: 1}))
	equal(t, len(page.Turns), 1)
	equal(t, page.Turns[0].Id, turns[1].Id)
	equal(t, page.HasMore, true)
	rest := pull(t, l.host.WatchTurns(l.ctx, &skyjov1.WatchTurnsRequest{Cursor: page.Turns[0].Cursor}))
	equal(t, must(rest()).Turn.Id, turns[2].Id)
}

func TestAPageOfResultsGivesACursorForTheWatch(t *testing.T) {
	l := openLine(t, "own")
	first := l.abortedGame()
	must(pull(t, l.host.WatchResults(l.ctx, nil))()) // It is in the feed by now.
	l.do("lose_reply")
	page := must(l.host.ListResults(l.ctx, &skyjov1.ListResultsRequest{}))
	equal(t, len(page.Results), 1)
	equal(t, page.Results[0].Game.GameId, first)
	second := l.abortedGame()
	next := pull(t, l.host.WatchResults(l.ctx, &skyjov1.WatchResultsRequest{Cursor: page.Results[0].Cursor}))
	equal(t, must(next()).Game.GameId, second)
}

func TestAPlayersGamesAreListed(t *testing.T) {
	l := openLine(t, "shared")
	l.newGame()
	id := l.gameAgainstABot("listed")
	games := must(l.host.ListGames(l.ctx, &skyjov1.ListGamesRequest{PlayerId: "listed"})).Games
	equal(t, len(games), 1)
	equal(t, games[0].GameId, id)
}

func TestOnlyTheHostLearnsASealedSeed(t *testing.T) {
	l := openLine(t, "shared")
	request := twoPeople()
	request.Seed, request.SealDeal = "0123456789abcdef0123456789abcdef", true
	created := must(l.host.CreateGame(l.ctx, request))
	id := created.Game.GameId
	must(l.host.AbortGame(l.ctx, &skyjov1.AbortGameRequest{GameId: id}))
	record := &skyjov1.GetRecordRequest{GameId: id}
	equal(t, must(l.host.GetRecord(l.ctx, record)).Record.Outcome.Seed, request.Seed)
	equal(t, must(l.client(created.SeatTokens["ana"]).GetRecord(l.ctx, record)).Record.Outcome.Seed, "")
}

func TestThePastIsWhatThePlayerSawAndWasAdvised(t *testing.T) {
	bothWays(t, "shared", func(t *testing.T, l *line) {
		const level = skyjov1.BotLevel_BOT_LEVEL_NORMAL
		id, _ := l.newGame()
		ana := l.host.Seat(id, "ana")
		view, advice := must(ana.View(l.ctx)), must(ana.Suggest(l.ctx, level))
		must(ana.Move(l.ctx, reveal(0)))
		must(ana.Move(l.ctx, reveal(1)))

		view.ServerTime, view.Deadline = nil, nil
		equal(t, proto.Equal(must(ana.ViewAt(l.ctx, 1)), view), true)
		equal(t, proto.Equal(must(ana.SuggestAt(l.ctx, level, 1)), advice), true)
		failsWith(t, errorOf(ana.ViewAt(l.ctx, 0)), codes.InvalidArgument, "INVALID_FIELD")
		failsWith(t, errorOf(ana.SuggestAt(l.ctx, level, 0)), codes.InvalidArgument, "INVALID_FIELD")
		failsWith(t, errorOf(ana.ViewAt(l.ctx, 4)), codes.OutOfRange, "VERSION_AHEAD")
	})
}

func TestAViewOfThePastChangesNeitherASeatsMovesNorItsTurns(t *testing.T) {
	bothWays(t, "shared", func(t *testing.T, l *line) {
		id, _ := l.newGame()
		var view *skyjov1.GameView
		for _, player := range []string{"ana", "ben"} {
			must(l.host.Seat(id, player).Move(l.ctx, reveal(0)))
			view = must(l.host.Seat(id, player).Move(l.ctx, reveal(1))).Game
		}
		seat := l.host.Seat(id, view.CurrentPlayerId)
		next := pull(t, seat.Turns(l.ctx))
		equal(t, must(next()).Version, 5)
		updates := pull(t, l.host.WatchGame(l.ctx, &skyjov1.WatchGameRequest{GameId: id}))
		must(updates())
		must(seat.ViewAt(l.ctx, 1))
		holding := must(seat.Move(l.ctx, draw)).Game
		must(updates()) // Once the server has told another watcher of version 6, it has told Turns too.

		view = must(l.host.Seat(id, view.CurrentPlayerId).Move(l.ctx, holding.LegalMoves[0])).Game
		other := l.host.Seat(id, view.CurrentPlayerId)
		must(other.Move(l.ctx, must(other.Move(l.ctx, draw)).Game.LegalMoves[0]))
		must(seat.ViewAt(l.ctx, 9))
		failsWith(t, errorOf(seat.Move(l.ctx, draw)), codes.Aborted, "STALE_VERSION")
		equal(t, must(next()).Version, 6)
	})
}

func TestAReadOnlyKeyReadsAndChangesNothing(t *testing.T) {
	bothWays(t, "shared", func(t *testing.T, l *line) {
		id := l.gameAgainstABot("ana")
		reader := l.client(os.Getenv("TEST_READ_KEY"))
		ana := reader.Seat(id, "ana")
		view := must(pull(t, ana.Watch(l.ctx))()).Game
		must(pull(t, reader.WatchTurns(l.ctx, nil))())
		failsWith(t, errorOf(ana.Move(l.ctx, view.LegalMoves[0])), codes.PermissionDenied, "NOT_ALLOWED")
		failsWith(t, errorOf(reader.CreateGame(l.ctx, twoPeople())), codes.PermissionDenied, "NOT_ALLOWED")
		equal(t, len(must(ana.View(l.ctx)).LegalMoves), len(view.LegalMoves))
	})
}
