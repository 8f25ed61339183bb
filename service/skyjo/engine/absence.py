"""People who take too long, go away, come back, leave, or never come."""

from skyjo.engine.counting import end_game
from skyjo.engine.events import Event, PlayerAway, PlayerLeft, PlayerReturned, TurnTimedOut
from skyjo.engine.game import Game, Phase
from skyjo.engine.grid import face_down_positions, face_up_cards
from skyjo.engine.legality import awaited_people, cards_to_open
from skyjo.engine.moves import DiscardDrawn, Draw, Move, Reveal
from skyjo.engine.outcome import EndReason
from skyjo.engine.player import BotLevel, LeaveReason, Player
from skyjo.engine.rules import OnLeave, OnMaxTimeouts
from skyjo.engine.turns import make_move

STAND_IN = BotLevel.NORMAL


def time_out(game: Game, seat: int, now: int, events: list[Event]) -> Game:
    """Counts a timeout, and makes the plainest moves for the player.

    At `max_timeouts` in a row, the player also goes away, or else leaves and no move is made, as the rules say.
    """
    events.append(TurnTimedOut(seat))
    player = game.players[seat]
    player = player._replace(timeouts=player.timeouts + 1, timeouts_in_a_row=player.timeouts_in_a_row + 1)
    game = game.with_player(seat, player)
    if player.timeouts_in_a_row == game.rules.max_timeouts:
        if game.rules.on_max_timeouts is OnMaxTimeouts.LEAVE:
            return leave(game, seat, LeaveReason.TIMEOUTS, events)
        game = go_away(game, seat, now, events)
    for move in _plainest_moves(game, seat):
        game = make_move(game, seat, move, now, events)
    return game


def _plainest_moves(game: Game, seat: int) -> list[Move]:
    """Returns the moves that finish the seat's opening or turn by turning up its first face-down cards."""
    grid = game.players[seat].grid
    face_down = face_down_positions(grid)
    if game.phase is Phase.OPENING:
        return [Reveal(position) for position in face_down[: cards_to_open(grid, game.rules)]]
    discard = DiscardDrawn(face_down[0])
    return [Draw(), discard] if game.phase is Phase.CHOOSING else [discard]


def go_away(game: Game, seat: int, now: int, events: list[Event]) -> Game:
    """Hands the seat to a bot until its player comes back, and starts the clock of `max_away`."""
    events.append(PlayerAway(seat))
    return game.with_player(seat, game.players[seat]._replace(bot=STAND_IN, away_version=game.version, away_since=now))


def come_back(game: Game, seat: int, now: int, events: list[Event]) -> Game:
    """Gives the seat back to its player. If the game stood still, the clock of the opening or turn starts again."""
    events.append(PlayerReturned(seat))
    if game.everyone_is_away:
        game = game._replace(clock_started=now)
    return game.with_player(seat, _not_away(game.players[seat])._replace(bot=None, timeouts_in_a_row=0))


def _not_away(player: Player) -> Player:
    return player._replace(away_version=0, away_since=None)


def leave(game: Game, seat: int, reason: LeaveReason, events: list[Event]) -> Game:
    """Hands the seat to a bot for good, and ends the game if too few are left to go on."""
    game = _give_up_seat(game, seat, reason, events)
    has_people = any(player.is_person for player in game.players)
    if game.rules.on_leave is OnLeave.PLAY_ON:
        return game if has_people else end_game(game, EndReason.ABANDONED, events)
    stayed = sum(not player.has_left for player in game.players)
    return game if has_people and stayed > 1 else end_game(game, EndReason.FORFEIT, events)


def _give_up_seat(game: Game, seat: int, reason: LeaveReason, events: list[Event]) -> Game:
    events.append(PlayerLeft(seat, reason))
    player = _not_away(game.players[seat])._replace(bot=STAND_IN, left_version=game.version, leave_reason=reason)
    return game.with_player(seat, player)


def no_shows(game: Game) -> list[int]:
    """Returns the seats of the people whose absence ends the game, if `start_timeout` runs out now."""
    if game.round > 1 or game.phase is not Phase.OPENING or game.rules.start_timeout is None:
        return []
    return [seat for seat in awaited_people(game) if not face_up_cards(game.players[seat].grid)]


def abort_for_no_shows(game: Game, events: list[Event]) -> Game:
    """Aborts a game that never started, and marks those who did not come as having left."""
    for seat in no_shows(game):
        game = _give_up_seat(game, seat, LeaveReason.NO_SHOW, events)
    return end_game(game, EndReason.NO_SHOW, events)
