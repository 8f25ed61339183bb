package skyjo_test

import (
	"io"
	"strings"
	"testing"
	"time"

	"google.golang.org/grpc/codes"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/types/known/durationpb"

	skyjov1 "example.com/skyjo/gen/skyjo/v1"
)

func (l *line) gameWith(rules *skyjov1.Rules) string {
	request := twoPeople()
	request.Rules = rules
	return must(l.host.CreateGame(l.ctx, request)).Game.GameId
}

// playOpening takes a new game to version 5.
func (l *line) playOpening(id string) (starter, other string) {
	for _, player := range []string{"ana", "ben"} {
		must(l.host.Seat(id, player).Move(l.ctx, reveal(0)))
		starter = must(l.host.Seat(id, player).Move(l.ctx, reveal(1))).Game.StarterId
	}
	return starter, map[string]string{"ana": "ben", "ben": "ana"}[starter]
}

func (l *line) setPaused(id string, paused bool) *skyjov1.GameView {
	return must(l.host.SetPaused(l.ctx, &skyjov1.SetPausedRequest{GameId: id, Paused: paused})).Game
}

func (l *line) waitUntil(id string, holds func(*skyjov1.GetGameResponse) bool) {
	for !holds(must(l.host.GetGame(l.ctx, &skyjov1.GetGameRequest{GameId: id}))) {
		time.Sleep(20 * time.Millisecond)
	}
}

func connected(presence *skyjov1.Presence) string {
	return strings.Join(presence.GetConnectedIds(), " ")
}

func TestRemovingAPlayerCanEndTheGameAndItsTurns(t *testing.T) {
	bothWays(t, "shared", func(t *testing.T, l *line) {
		id := l.gameWith(&skyjov1.Rules{OnLeave: skyjov1.OnLeave_ON_LEAVE_FORFEIT})
		next := pull(t, l.host.Seat(id, "ana").Turns(l.ctx))
		must(next())
		table := must(l.host.LeaveGame(l.ctx, &skyjov1.LeaveGameRequest{GameId: id, PlayerId: "ben", Remove: true})).Game
		equal(t, table.Players[1].LeaveReason, skyjov1.LeaveReason_LEAVE_REASON_REMOVED)
		equal(t, errorOf(next()), io.EOF)
	})
}

func TestTurnsYieldsTheErrorOfItsWatch(t *testing.T) {
	bothWays(t, "shared", func(t *testing.T, l *line) {
		next := pull(t, l.host.Seat("missing", "ana").Turns(l.ctx))
		failsWith(t, errorOf(next()), codes.NotFound, "GAME_NOT_FOUND")
		equal(t, errorOf(next()), io.EOF)
	})
}

func TestGoingAwayAndPausingAreSentAgainAfterALostReply(t *testing.T) {
	l := openLine(t, "shared")
	id, _ := l.newGame()
	l.do("lose_reply")
	equal(t, l.setPaused(id, true).Version, 2)
	l.do("lose_reply")
	equal(t, must(l.host.Seat(id, "ana").GoAway(l.ctx)).Version, 3)
	equal(t, l.calls(), 5)
}

func TestTheMoveAfterComingBackIsNotStale(t *testing.T) {
	bothWays(t, "shared", func(t *testing.T, l *line) {
		id, _ := l.newGame()
		player, other := l.playOpening(id)
		seat := l.host.Seat(id, player)
		must(seat.View(l.ctx))
		must(l.host.Seat(id, player).Move(l.ctx, draw))
		must(l.host.Seat(id, other).GoAway(l.ctx)) // With everyone away, no bot moves.
		must(l.host.Seat(id, player).GoAway(l.ctx))
		equal(t, must(seat.Move(l.ctx, must(seat.ComeBack(l.ctx)).LegalMoves[0])).Events[0].Version, 10)
	})
}

func TestTurnsOffersAMoveAgainAfterAPause(t *testing.T) {
	bothWays(t, "shared", func(t *testing.T, l *line) {
		id, _ := l.newGame()
		ana := l.host.Seat(id, "ana")
		next := pull(t, ana.Turns(l.ctx))
		move := must(next()).LegalMoves[0]
		l.setPaused(id, true)
		failsWith(t, errorOf(ana.Move(l.ctx, move)), codes.FailedPrecondition, "GAME_PAUSED")
		l.setPaused(id, false)
		equal(t, must(next()).Version, 3)
		equal(t, must(ana.Move(l.ctx, move)).Game.Version, 4)
	})
}

func TestTurnsGoesOnWhenAPlayerWhoTimedOutComesBack(t *testing.T) {
	bothWays(t, "shared", func(t *testing.T, l *line) {
		request := twoPeople()
		request.Players[1].Bot = skyjov1.BotLevel_BOT_LEVEL_EASY.Enum()
		request.Rules = &skyjov1.Rules{
			OpeningTimeout: durationpb.New(5 * time.Second),
			MaxTimeouts:    new(int32(1)),
			OnMaxTimeouts:  skyjov1.OnMaxTimeouts_ON_MAX_TIMEOUTS_AWAY,
		}
		id := must(l.host.CreateGame(l.ctx, request)).Game.GameId
		ana := l.host.Seat(id, "ana")
		next := pull(t, ana.Turns(l.ctx))
		move := must(next()).LegalMoves[0]
		l.waitUntil(id, func(now *skyjov1.GetGameResponse) bool { return now.Game.Players[0].Away })
		failsWith(t, errorOf(ana.Move(l.ctx, move)), codes.FailedPrecondition, "SEAT_IS_BOT")
		must(ana.ComeBack(l.ctx))
		equal(t, must(ana.Move(l.ctx, must(next()).LegalMoves[0])).Game.Phase, skyjov1.Phase_PHASE_HOLDING)
	})
}

func TestTurnsSkipsTheViewsFromBeforeTheSeatWentAway(t *testing.T) {
	bothWays(t, "shared", func(t *testing.T, l *line) {
		id, _ := l.newGame()
		ana := l.host.Seat(id, "ana")
		next := pull(t, ana.Turns(l.ctx))
		must(next())
		must(l.host.Seat(id, "ben").Move(l.ctx, reveal(0)))
		l.setPaused(id, true) // Or the bot would move.
		must(ana.GoAway(l.ctx))
		must(l.host.Seat(id, "ana").ComeBack(l.ctx))
		l.setPaused(id, false)
		equal(t, must(next()).Version, 6)
	})
}

func TestTurnsDoesNotRepeatADecisionForPresenceOrForWhoElseIsAway(t *testing.T) {
	bothWays(t, "shared", func(t *testing.T, l *line) {
		id := l.gameWith(&skyjov1.Rules{Presence: true})
		player, other := l.playOpening(id)
		next := pull(t, l.host.Seat(id, player).Turns(l.ctx))
		must(next())
		must(pull(t, l.host.Seat(id, other).Watch(l.ctx))())
		l.waitUntil(id, func(now *skyjov1.GetGameResponse) bool { return connected(now.Presence) == "ana ben" })
		must(l.host.Seat(id, other).GoAway(l.ctx))
		must(l.host.Seat(id, other).ComeBack(l.ctx))
		must(l.host.Seat(id, player).Move(l.ctx, draw))
		equal(t, must(next()).Phase, skyjov1.Phase_PHASE_HOLDING)
	})
}

func TestTurnsOffersADecisionWhoseFirstViewItSkipped(t *testing.T) {
	bothWays(t, "shared", func(t *testing.T, l *line) {
		id, _ := l.newGame()
		player, other := l.playOpening(id)
		seat := l.host.Seat(id, player)
		next := pull(t, seat.Turns(l.ctx))
		must(next())
		must(seat.Move(l.ctx, draw))
		must(l.host.Seat(id, other).GoAway(l.ctx))
		equal(t, must(seat.View(l.ctx)).Version, must(next()).Version)
	})
}

func TestAWatchTellsOfPresenceAlsoIfItChangedDuringABreak(t *testing.T) {
	bothWays(t, "shared", func(t *testing.T, l *line) {
		id := l.gameWith(&skyjov1.Rules{Presence: true})
		next := pull(t, l.host.Seat(id, "ana").Watch(l.ctx))
		equal(t, connected(must(next()).Presence), "ana")
		must(pull(t, l.host.Seat(id, "ben").Watch(l.ctx))())
		update := must(next())
		equal(t, connected(update.Presence), "ana ben")
		equal(t, update.Game.Version, 1)
		equal(t, len(update.Events), 0)

		l.do("cut")
		l.waitUntil(id, func(now *skyjov1.GetGameResponse) bool { return connected(now.Presence) == "" })
		equal(t, connected(must(next()).Presence), "ana")
	})
}

func TestAResumedWatchTellsOfAClockThatAnOutageRestarted(t *testing.T) {
	l := openLine(t, "own")
	id := l.gameWith(&skyjov1.Rules{OpeningTimeout: durationpb.New(5 * time.Second)})
	watches := l.watchBothWays(id)
	before := must(watches[0]()).Game.Deadline
	must(watches[1]())
	l.do("kill")
	time.Sleep(2 * time.Second) // A shorter gap is no outage.
	l.do("start")
	l.waitUntil(id, func(now *skyjov1.GetGameResponse) bool { return !proto.Equal(now.Game.Deadline, before) })
	for _, next := range watches {
		update := must(next())
		equal(t, update.Game.Version, 1)
		equal(t, len(update.Events), 0)
		equal(t, update.Game.Deadline.AsTime().After(before.AsTime()), true)
	}
}
