"""Which lines clear, and in what order, worked out from the rules' words and not with the engine's lines."""

from skyjo.engine import CLEARED, FACE_DOWN, Clearing
from skyjo.engine.events import ColumnCleared, RowCleared

POSITIONS = {
    ColumnCleared: [[0, 4, 8], [1, 5, 9], [2, 6, 10], [3, 7, 11]],
    RowCleared: [[0, 1, 2, 3], [4, 5, 6, 7], [8, 9, 10, 11]],
}
_KINDS = {Clearing.NONE: [], Clearing.COLUMNS: [ColumnCleared], Clearing.COLUMNS_AND_ROWS: [ColumnCleared, RowCleared]}


def clears_due(grids, clearing):
    """The events that these grids, in seat order, must give."""
    events = []
    for seat, grid in enumerate(grids):
        cards = {position: slot for position, slot in enumerate(grid) if slot != CLEARED}
        while found := list(_one_pass(seat, cards, clearing)):
            events += found
    return events


def _one_pass(seat, cards, clearing):
    for kind in _KINDS[clearing]:
        for number, positions in enumerate(POSITIONS[kind]):
            line = [cards[position] for position in positions if position in cards]
            if len(line) >= 2 and line[0] != FACE_DOWN and line.count(line[0]) == len(line):
                yield kind(seat, number, line[0])
                for position in positions:
                    cards.pop(position, None)
