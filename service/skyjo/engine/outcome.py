"""How a game ended, and who ranks where."""

from enum import IntEnum
from typing import NamedTuple

from skyjo.engine.player import Player


class EndReason(IntEnum):
    """Says why a game ended."""

    TARGET_SCORE = 1
    MAX_ROUNDS = 2
    ABORTED_BY_HOST = 3
    ABANDONED = 4
    MOVE_LIMIT = 5
    IDLE = 6
    FORFEIT = 7
    NO_SHOW = 8

    @property
    def gives_ranks(self) -> bool:
        """Says whether a game that ends so is finished, with ranks, and not aborted."""
        return self in (EndReason.TARGET_SCORE, EndReason.MAX_ROUNDS, EndReason.FORFEIT)


class Standing(NamedTuple):
    """Says where one player stands at the end of a game."""

    seat: int
    rank: int  # from 1; 0 in an aborted game
    total: int
    left_version: int | None
    timeouts: int
    bot: bool  # from the start


class Outcome(NamedTuple):
    """Says how a game ended: why, who ranks where, and from which seed it was dealt."""

    reason: EndReason
    standings: tuple[Standing, ...]
    seed: str  # empty if the deal is sealed

    @property
    def winners(self) -> tuple[int, ...]:
        """Lists the seats of rank 1. A tie has several, and an aborted game has none."""
        return tuple(standing.seat for standing in self.standings if standing.rank == 1)


def standings(players: tuple[Player, ...], reason: EndReason) -> tuple[Standing, ...]:
    """Ranks the players, best first, with equals in seat order. Nobody has a rank in an aborted game."""
    places = [_place(player) for player in players]
    ranks = [1 + sum(other < place for other in places) if reason.gives_ranks else 0 for place in places]
    by_seat = (
        Standing(seat, ranks[seat], player.total, player.left_version, player.timeouts, bool(player.as_seated.bot))
        for seat, player in enumerate(players)
    )
    return tuple(sorted(by_seat, key=lambda standing: standing.rank))


def _place(player: Player) -> tuple[bool, int]:
    """Returns the key to rank by, lowest first: those who stayed by total, then those who left, the latest first."""
    return (False, player.total) if player.left_version is None else (True, -player.left_version)
