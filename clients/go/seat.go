package skyjo

import (
	"context"
	"iter"
	"sync/atomic"

	skyjov1 "example.com/skyjo/gen/skyjo/v1"
)

// Seat plays for one player of one game, and is safe for concurrent use.
//
// It sends each move with the version of the last view that it returned, so that the server refuses
// a move that was chosen for an earlier decision.
type Seat struct {
	client   *Client
	gameID   string
	playerID string
	seen     atomic.Int32
}

// Seat returns the handle for a player. With a seat token, playerID may be empty.
func (c *Client) Seat(gameID, playerID string) *Seat {
	return &Seat{client: c, gameID: gameID, playerID: playerID}
}

// View returns the table as the player sees it now.
func (s *Seat) View(ctx context.Context) (*skyjov1.GameView, error) {
	response, err := s.client.GetGame(ctx, &skyjov1.GetGameRequest{GameId: s.gameID, PlayerId: s.playerID})
	s.markSeen(response.GetGame())
	return response.GetGame(), err
}

// ViewAt returns the table as the player saw it at a version. It does not count as the last view:
// moves and [Seat.Turns] go on as before.
func (s *Seat) ViewAt(ctx context.Context, version int32) (*skyjov1.GameView, error) {
	response, err := s.client.GetGame(ctx, &skyjov1.GetGameRequest{
		GameId: s.gameID, PlayerId: s.playerID, AtVersion: &version,
	})
	return response.GetGame(), err
}

// Move makes a move at most once, however often it has to be sent.
func (s *Seat) Move(ctx context.Context, move *skyjov1.Move) (*skyjov1.MakeMoveResponse, error) {
	response, err := s.client.MakeMove(ctx, &skyjov1.MakeMoveRequest{
		GameId: s.gameID, PlayerId: s.playerID, Move: move, SeenVersion: s.seen.Load(),
	})
	s.markSeen(response.GetGame())
	return response, err
}

// Suggest returns the move that a bot of this level would make now.
func (s *Seat) Suggest(ctx context.Context, level skyjov1.BotLevel) (*skyjov1.Move, error) {
	return s.suggest(ctx, level, nil)
}

// SuggestAt returns the move that a bot of this level would have made at a version.
func (s *Seat) SuggestAt(ctx context.Context, level skyjov1.BotLevel, version int32) (*skyjov1.Move, error) {
	return s.suggest(ctx, level, &version)
}

func (s *Seat) suggest(ctx context.Context, level skyjov1.BotLevel, version *int32) (*skyjov1.Move, error) {
	response, err := s.client.SuggestMove(ctx, &skyjov1.SuggestMoveRequest{
		GameId: s.gameID, PlayerId: s.playerID, Level: level, AtVersion: version,
	})
	return response.GetMove(), err
}

// GoAway lets a bot play the seat until [Seat.ComeBack].
func (s *Seat) GoAway(ctx context.Context) (*skyjov1.GameView, error) {
	return s.setAway(ctx, true)
}

// ComeBack takes the seat back from the bot that stood in.
func (s *Seat) ComeBack(ctx context.Context) (*skyjov1.GameView, error) {
	return s.setAway(ctx, false)
}

func (s *Seat) setAway(ctx context.Context, away bool) (*skyjov1.GameView, error) {
	response, err := s.client.SetAway(ctx, &skyjov1.SetAwayRequest{GameId: s.gameID, PlayerId: s.playerID, Away: away})
	s.markSeen(response.GetGame())
	return response.GetGame(), err
}

// Leave gives the seat to a bot for good.
func (s *Seat) Leave(ctx context.Context) (*skyjov1.GameView, error) {
	response, err := s.client.LeaveGame(ctx, &skyjov1.LeaveGameRequest{GameId: s.gameID, PlayerId: s.playerID})
	s.markSeen(response.GetGame())
	return response.GetGame(), err
}

// Watch is [Client.WatchGame] for this player, from the present on.
//
// The answer to a move can overtake the watch. An update then comes with its events but without its Game,
// so that no move is chosen from a table that is known to be out of date.
func (s *Seat) Watch(ctx context.Context) iter.Seq2[*skyjov1.WatchGameResponse, error] {
	return func(yield func(*skyjov1.WatchGameResponse, error) bool) {
		first := true
		request := &skyjov1.WatchGameRequest{GameId: s.gameID, PlayerId: s.playerID}
		for update, err := range s.client.WatchGame(ctx, request) {
			// The first view is always kept: a failover can take the game back to an earlier version.
			if err == nil && !first && update.GetGame().GetVersion() < s.seen.Load() {
				update.Game = nil
			}
			first = false
			s.markSeen(update.GetGame())
			if !yield(update, err) {
				return
			}
		}
	}
}

// Turns yields each view in which the player has a move to make, until the game is over.
//
// There is none in a pause or while the player is away. Afterwards, a move that is still due is offered again.
func (s *Seat) Turns(ctx context.Context) iter.Seq2[*skyjov1.GameView, error] {
	return func(yield func(*skyjov1.GameView, error) bool) {
		offered, before := false, s.seen.Load()
		request := &skyjov1.WatchGameRequest{GameId: s.gameID, PlayerId: s.playerID}
		for update, err := range s.client.WatchGame(ctx, request) {
			if err != nil {
				yield(nil, err)
				return
			}
			view := update.GetGame()
			if view.GetVersion() < before {
				s.markSeen(view) // A failover has taken the game back.
			}
			before = 0
			offered = offered && keepsDecision(update)
			// An answer can overtake the watch, whose view then offers moves that are no longer possible.
			if offered || len(view.GetLegalMoves()) == 0 || view.Version < s.seen.Load() {
				continue
			}
			offered = true
			s.markSeen(view)
			if !yield(view, nil) {
				return
			}
		}
	}
}

// keepsDecision reports whether the viewer is still to move, and the only news is a clock, presence,
// or who else is away.
func keepsDecision(update *skyjov1.WatchGameResponse) bool {
	for _, event := range update.GetEvents() {
		isAwayOrBack := event.GetPlayerAway() != nil || event.GetPlayerReturned() != nil
		isOwn := event.GetPlayerId() == update.GetGame().GetViewerId()
		if event.GetTimeAdded() == nil && (!isAwayOrBack || isOwn) {
			return false
		}
	}
	return len(update.GetGame().GetLegalMoves()) > 0
}

func (s *Seat) markSeen(view *skyjov1.GameView) {
	if view != nil {
		s.seen.Store(view.GetVersion())
	}
}
