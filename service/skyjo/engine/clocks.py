"""When time runs out. A clock is only the moment at which it started: whoever applies a change brings the time."""

from collections.abc import Callable
from typing import NamedTuple

from skyjo.engine.game import Game, Phase
from skyjo.engine.legality import awaited_people


class Clock(NamedTuple):
    """Describes a running clock by when it started and when it runs out, in milliseconds."""

    started: int
    runs_out: int


def deadline(game: Game) -> int | None:
    """Returns when time is up for the people who have a move to make, or None. The clock never runs for bots."""
    rules = game.rules
    if game.phase is not Phase.OPENING:
        time = rules.turn_timeout
    elif game.round == 1:
        time = rules.start_timeout or rules.opening_timeout
    else:
        time = rules.opening_timeout and rules.round_break + rules.opening_timeout
    return game.clock_started + time if time is not None and awaited_people(game) else None


def return_deadline(game: Game, seat: int) -> int | None:
    """Returns when a player who is away will lose their seat, or None if no such clock is running."""
    since, max_away = game.players[seat].away_since, game.rules.max_away
    return None if since is None or max_away is None or game.paused or game.is_over else since + max_away


def restart_clocks(game: Game, now: int, which: Callable[[Clock], bool] | None = None) -> Game:
    """Starts every clock again in full, or only the running ones that `which` picks."""

    def is_picked(started: int, runs_out: int | None) -> bool:
        return which is None or (runs_out is not None and which(Clock(started, runs_out)))

    if is_picked(game.clock_started, deadline(game)):
        game = game._replace(clock_started=now)
    for seat, player in enumerate(game.players):
        if player.away_since is not None and is_picked(player.away_since, return_deadline(game, seat)):
            game = game.with_player(seat, player._replace(away_since=now))
    return game
