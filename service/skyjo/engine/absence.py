"""People who take too long, or leave."""

from skyjo.engine.counting import end_game
from skyjo.engine.events import Event, PlayerLeft, TurnTimedOut
from skyjo.engine.game import Game, Phase
from skyjo.engine.grid import face_down_positions
from skyjo.engine.legality import awaited_seats, cards_to_open
from skyjo.engine.moves import DiscardDrawn, Draw, Move, Reveal
from skyjo.engine.outcome import EndReason
from skyjo.engine.player import BotLevel
from skyjo.engine.turns import make_move


def awaited_people(game: Game) -> list[int]:
    return [seat for seat in awaited_seats(game) if game.players[seat].bot is None]


def deadline(game: Game) -> int | None:
    """When time is up for the people who have a move to make. The clock never runs for bots."""
    timeout = game.rules.opening_timeout if game.phase is Phase.OPENING else game.rules.turn_timeout
    return game.clock_started + timeout if timeout is not None and awaited_people(game) else None


def time_out(game: Game, seat: int, now: int, events: list[Event]) -> Game:
    events.append(TurnTimedOut(seat))
    player = game.players[seat]
    player = player._replace(timeouts=player.timeouts + 1, timeouts_in_a_row=player.timeouts_in_a_row + 1)
    game = game.with_player(seat, player)
    if player.timeouts_in_a_row == game.rules.max_timeouts:
        return leave(game, seat, events)
    for move in _plainest_moves(game, seat):
        game = make_move(game, seat, move, now, events)
    return game


def _plainest_moves(game: Game, seat: int) -> list[Move]:
    grid = game.players[seat].grid
    face_down = face_down_positions(grid)
    if game.phase is Phase.OPENING:
        return [Reveal(position) for position in face_down[: cards_to_open(grid)]]
    discard = DiscardDrawn(face_down[0])
    return [Draw(), discard] if game.phase is Phase.CHOOSING else [discard]


def leave(game: Game, seat: int, events: list[Event]) -> Game:
    events.append(PlayerLeft(seat))
    game = game.with_player(seat, game.players[seat]._replace(bot=BotLevel.NORMAL, left_version=game.version))
    if all(player.bot is not None for player in game.players):
        return end_game(game, EndReason.ABANDONED, events)
    return game
