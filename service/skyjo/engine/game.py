"""The whole state of a game, hidden cards included, as one immutable value."""

from enum import IntEnum
from typing import NamedTuple

from skyjo.engine.cards import Cards
from skyjo.engine.grid import WIDTH, Grid
from skyjo.engine.outcome import Outcome
from skyjo.engine.player import Player
from skyjo.engine.rules import Rules
from skyjo.engine.scoring import RoundResult

# Players can swap face-up cards for ever, so a game still running at this version can only be aborted.
VERSION_LIMIT = 20_000


class Phase(IntEnum):
    OPENING = 1
    CHOOSING = 2
    HOLDING = 3
    FINISHED = 4
    ABORTED = 5


class Game(NamedTuple):
    rules: Rules
    players: tuple[Player, ...]

    # Secret.
    seed: str
    stacks: tuple[Cards, ...] = ()  # one per round from the first
    dealt: Cards = ()  # grid after grid; a face-down card is always the one that was dealt there
    draw_pile: Cards = ()  # top first
    drawn: int | None = None

    discard_pile: Cards = ()  # top last
    version: int = 1
    phase: Phase = Phase.OPENING
    round: int = 0
    turns: int = 0  # begun in this round
    reshuffles: int = 0  # in this round
    current: int | None = None
    starter: int | None = None
    closer: int | None = None
    decision_version: int = 1  # when this opening, this turn or this drawn card began
    clock_started: int = 0  # when the clock of this opening or this turn started, in milliseconds
    last_round: RoundResult | None = None
    outcome: Outcome | None = None
    paused: bool = False
    is_sealed: bool = False  # the seed stays secret even when the game is over

    @property
    def is_over(self) -> bool:
        return self.outcome is not None

    @property
    def is_too_long(self) -> bool:
        return self.version >= VERSION_LIMIT and self.outcome is None

    @property
    def everyone_is_away(self) -> bool:
        """There are people, and none of them is here. Such a game stands still."""
        for player in self.players:
            if player.bot is None:
                return False
        return any(player.is_away for player in self.players)

    def card_at(self, seat: int, position: int) -> int:
        """The card in a slot that is not cleared, whichever side is up."""
        slot = self.players[seat].grid[position]
        if isinstance(slot, int):
            return slot
        row, column = divmod(position, WIDTH)
        return self.dealt[(seat * self.rules.rows + row) * self.rules.columns + column]

    def with_player(self, seat: int, player: Player) -> "Game":
        return self._replace(players=(*self.players[:seat], player, *self.players[seat + 1 :]))

    def with_grid(self, seat: int, grid: Grid) -> "Game":
        return self.with_player(seat, self.players[seat]._replace(grid=grid))
