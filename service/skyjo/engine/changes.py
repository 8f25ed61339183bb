"""The things that can change a game, and the one function that applies them."""

from dataclasses import dataclass
from typing import assert_never

from skyjo.engine.absence import deadline, leave, time_out
from skyjo.engine.counting import end_game
from skyjo.engine.errors import Fault, Illegal, Invalid, require_between
from skyjo.engine.events import Event
from skyjo.engine.game import VERSION_LIMIT, Game
from skyjo.engine.legality import require_legal, require_person, require_running, require_turn
from skyjo.engine.moves import Move
from skyjo.engine.outcome import EndReason
from skyjo.engine.turns import make_move


@dataclass(frozen=True, slots=True)
class Play:
    seat: int
    move: Move


@dataclass(frozen=True, slots=True)
class Leave:
    seat: int


@dataclass(frozen=True, slots=True)
class Timeout:
    seat: int


@dataclass(frozen=True, slots=True)
class Abort:
    reason: EndReason


Change = Play | Leave | Timeout | Abort


def apply(game: Game, change: Change, now: int = 0) -> tuple[Game, list[Event]]:
    """The next version of the game, and what happened in it. Raises `Illegal` or `Invalid`."""
    _check(game, change, now)
    game = game._replace(version=game.version + 1)
    events: list[Event] = []
    match change:
        case Play(seat, move):
            player = game.players[seat]
            if player.timeouts_in_a_row:
                game = game.with_player(seat, player._replace(timeouts_in_a_row=0))
            game = make_move(game, seat, move, now, events)
        case Leave(seat):
            game = leave(game, seat, events)
        case Timeout(seat):
            game = time_out(game, seat, now, events)
        case Abort(reason):
            game = end_game(game, reason, events)
        case _:
            assert_never(change)
    return game, events


def _check(game: Game, change: Change, now: int) -> None:
    if not isinstance(change, Abort):
        require_between("seat", change.seat, 0, len(game.players) - 1)
    match change:
        case Play(seat, move):
            require_legal(game, seat, move)
        case Leave(seat):
            require_person(game, seat)
        case Timeout(seat):
            require_person(game, seat)
            require_turn(game, seat)
            time_is_up = deadline(game)
            if time_is_up is None or now < time_is_up:
                raise Illegal(Fault.WRONG_PHASE, f"The time of {game.players[seat].id!r} has not run out.")
        case Abort(EndReason.MOVE_LIMIT):
            if not game.is_too_long:
                require_running(game)
                raise Illegal(Fault.WRONG_PHASE, f"The game has not reached version {VERSION_LIMIT}.")
        case Abort(EndReason.ABORTED_BY_HOST | EndReason.IDLE):
            require_running(game)
        case Abort(reason):
            raise Invalid("abort", f"cannot be {reason.name}: only play leads to that end.")
        case _:
            assert_never(change)
