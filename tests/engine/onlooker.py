"""Someone who never sees the table, and keeps track of it from events alone."""

from skyjo.engine import CLEARED, FACE_DOWN
from skyjo.engine import events as happened
from tests.engine.line_judge import POSITIONS, clears_due
from tests.support.tables import positions_of


class Onlooker:
    def __init__(self, players, rules):
        self.rules, self.clears_to_come = rules, []
        self.scores = [[] for _ in range(players)]
        self.left, self.away, self.paused = {}, set(), False
        self.outcome = None

    def hear(self, event):
        match event:
            case happened.RoundDealt(round, top):
                self.round, self.turns, self.discards = round, 0, [top]
                dealt = positions_of(self.rules)
                self.grids = [[FACE_DOWN if at in dealt else CLEARED for at in range(12)] for _ in self.scores]
                self.draw_pile_size = 149 - len(dealt) * len(self.scores)
                self.current = self.starter = self.closer = self.drawn = None
            case happened.CardRevealed(seat, position, value):
                assert self.grids[seat][position] == FACE_DOWN
                self.grids[seat][position] = value
            case happened.TurnStarted(seat):
                self.current, self.turns = seat, self.turns + 1
                self.starter = seat if self.starter is None else self.starter
            case happened.PileReshuffled(size):
                assert (self.draw_pile_size, len(self.discards)) == (0, size + 1)
                self.draw_pile_size, self.discards = size, self.discards[-1:]
            case happened.CardDrawn(_, value):
                self.draw_pile_size, self.drawn = self.draw_pile_size - 1, value
            case happened.CardSwapped(seat, position, value, replaced, from_discard):
                assert self.grids[seat][position] in (FACE_DOWN, replaced)
                if from_discard:
                    assert self.discards.pop() == value
                self.grids[seat][position], self.drawn = value, None
                self.discards.append(replaced)
            case happened.CardDiscarded(_, value):
                self.drawn = None
                self.discards.append(value)
            case happened.ColumnCleared(seat, number, value) | happened.RowCleared(seat, number, value):
                self.clears_to_come = self.clears_to_come or clears_due(self.grids, self.rules.clearing)
                assert event == self.clears_to_come.pop(0)
                for position in POSITIONS[type(event)][number]:
                    if self.grids[seat][position] != CLEARED:
                        self.discards.append(value)
                        self.grids[seat][position] = CLEARED
            case happened.RoundClosed(seat):
                assert self.closer is None
                self.closer = seat
            case happened.RoundScored(result):
                assert [list(counted.grid) for counted in result.scores] == self.grids
                assert not clears_due(self.grids, self.rules.clearing)
                for scores, counted in zip(self.scores, result.scores, strict=True):
                    scores.append(counted.score)
            case happened.PlayerLeft(seat, reason):
                self.left[seat] = reason
                self.away.discard(seat)
            case happened.PlayerAway(seat):
                self.away.add(seat)
            case happened.PlayerReturned(seat):
                self.away.remove(seat)
            case happened.GamePaused() | happened.GameResumed():
                self.paused = isinstance(event, happened.GamePaused)
            case happened.GameEnded(outcome):
                self.outcome, self.current, self.drawn, self.paused = outcome, None, None, False


def known_from(view):
    """What an onlooker in that seat should have worked out."""
    table = view.table
    return {
        "grids": [list(player.grid) for player in table.players],
        "scores": [list(player.round_scores) for player in table.players],
        "left": {seat: player.leave_reason for seat, player in enumerate(table.players) if player.has_left},
        "away": {seat for seat, player in enumerate(table.players) if player.is_away},
        "discards": list(table.discard_pile),
        "drawn": view.drawn,
        "rules": table.rules,
        "clears_to_come": [],
        **{
            name: getattr(table, name)
            for name in ("round", "turns", "draw_pile_size", "current", "starter", "closer", "outcome", "paused")
        },
    }
