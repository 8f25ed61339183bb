package skyjo_test

import (
	"slices"
	"testing"

	"google.golang.org/grpc/codes"
	"google.golang.org/protobuf/proto"

	"example.com/skyjo"
	skyjov1 "example.com/skyjo/gen/skyjo/v1"
)

func TestAWholeGameIsPlayedThroughACrashAndARestart(t *testing.T) {
	bothWays(t, "own", func(t *testing.T, l *line) {
		request := twoPeople()
		request.Players[1].Bot = skyjov1.BotLevel_BOT_LEVEL_EASY.Enum()
		request.Rules, request.Seed = &skyjov1.Rules{Hints: true}, "a whole game"
		created := must(l.host.CreateGame(l.ctx, request))
		id := created.Game.GameId
		client := l.client(created.SeatTokens["ana"])
		ana := client.Seat(id, "")

		var events []*skyjov1.Event
		var start int32
		var last *skyjov1.GameView
		moves := 0
		for update, err := range ana.Watch(l.ctx) {
			last, events = must(update, err).Game, append(events, update.Events...)
			if start == 0 {
				start = last.Version
			}
			if len(last.GetLegalMoves()) == 0 {
				continue
			}
			move := must(ana.Suggest(l.ctx, skyjov1.BotLevel_BOT_LEVEL_NORMAL))
			if stop, ok := map[int]string{5: "kill", 15: "terminate"}[moves]; ok {
				l.do(stop)
				go l.do("start")
			}
			must(ana.Move(l.ctx, move))
			moves++
		}

		equal(t, last.Phase, skyjov1.Phase_PHASE_FINISHED)
		equal(t, moves > 15, true)
		history := must(client.ListEvents(l.ctx, &skyjov1.ListEventsRequest{GameId: id, AfterVersion: start, PageSize: 1000}))
		equal(t, slices.EqualFunc(events, history.Events, func(a, b *skyjov1.Event) bool { return proto.Equal(a, b) }), true)
		for _, step := range must(client.GetRecord(l.ctx, &skyjov1.GetRecordRequest{GameId: id})).Record.Steps {
			if step.PlayerId == "ana" {
				moves--
			}
		}
		equal(t, moves, 0)
	})
}

func TestAGameWithHouseRulesIsPlayedToItsEnd(t *testing.T) {
	bothWays(t, "shared", func(t *testing.T, l *line) {
		request := twoPeople()
		request.Players[1].Bot = skyjov1.BotLevel_BOT_LEVEL_EASY.Enum()
		request.Rules = &skyjov1.Rules{
			MaxRounds:    new(int32(1)),
			Rows:         new(int32(2)),
			Columns:      new(int32(3)),
			OpeningCards: new(int32(3)),
			Clearing:     skyjov1.Clearing_CLEARING_COLUMNS_AND_ROWS,
		}
		request.Decks, request.Seed = []*skyjov1.StackedDeck{{Cards: []int32{1, 2, 3, 7, 7, 7}}}, "house rules"
		ana := l.host.Seat(must(l.host.CreateGame(l.ctx, request)).Game.GameId, "ana")

		var events []*skyjov1.Event
		for update, err := range ana.Watch(l.ctx) {
			events = append(events, must(update, err).Events...)
			if moves := update.Game.GetLegalMoves(); len(moves) > 0 {
				must(ana.Move(l.ctx, moves[len(moves)-1]))
			}
		}

		equal(t, must(ana.View(l.ctx)).Phase, skyjov1.Phase_PHASE_FINISHED)
		sevens := &skyjov1.RowCleared{Row: new(int32(1)), Value: new(int32(7))}
		equal(t, slices.ContainsFunc(events, func(e *skyjov1.Event) bool { return proto.Equal(e.GetRowCleared(), sevens) }), true)
	})
}

func TestAMoveCarriesTheVersionOfTheLastViewHandedOut(t *testing.T) {
	bothWays(t, "shared", func(t *testing.T, l *line) {
		id, _ := l.newGame()
		seats := map[string]*skyjo.Seat{"ana": l.host.Seat(id, "ana"), "ben": l.host.Seat(id, "ben")}
		for _, seat := range seats {
			must(pull(t, seat.Watch(l.ctx))())
		}
		var view *skyjov1.GameView
		for player := range seats {
			must(l.host.Seat(id, player).Move(l.ctx, reveal(0)))
			view = must(l.host.Seat(id, player).Move(l.ctx, reveal(1))).Game
		}

		// The watch has been sent the new tables, but has not handed them out.
		starter := seats[view.CurrentPlayerId]
		failure := failsWith(t, errorOf(starter.Move(l.ctx, draw)), codes.Aborted, "STALE_VERSION")
		equal(t, failure.Metadata["version"], "5")
		must(starter.View(l.ctx))
		holding := must(starter.Move(l.ctx, draw)).Game
		equal(t, must(starter.Move(l.ctx, holding.LegalMoves[0])).Game.Version, 7)
	})
}

func TestASeatsWatchWithholdsATableThatAMoveHasOvertaken(t *testing.T) {
	bothWays(t, "shared", func(t *testing.T, l *line) {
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

func TestLeavingHandsTheSeatToABot(t *testing.T) {
	l := openLine(t, "shared")
	id, created := l.newGame()
	equal(t, must(l.client(created.SeatTokens["ben"]).Seat(id, "").Leave(l.ctx)).Players[1].Forfeited, true)
}
