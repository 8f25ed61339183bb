"""A beginner: likes low cards, and sees no columns, no other grid and no danger in closing."""

from skyjo.bots.pace import must_hurry
from skyjo.engine import DiscardDrawn, Draw, KeepDrawn, Move, Phase, Reveal, TakeDiscard, View
from skyjo.engine.grid import face_down_positions, face_up_cards

LOW = 4
HIGH = 9


def choose_move(view: View) -> Move:
    table = view.table
    grid = table.players[view.seat].grid
    face_down = face_down_positions(grid)
    # Any face-down card is as good as another to a beginner; the version stands in for a whim.
    whim = face_down[table.version % len(face_down)]
    if table.phase is Phase.OPENING:
        return Reveal(whim)

    highest = max(face_up_cards(grid), default=LOW)
    eyesore = grid.index(highest) if highest >= HIGH and not must_hurry(table) else None
    target = whim if eyesore is None else eyesore
    if view.drawn is None:
        return TakeDiscard(target) if table.discard_pile[-1] <= LOW else Draw()
    if view.drawn <= LOW or (eyesore is not None and view.drawn < highest):
        return KeepDrawn(target)
    return DiscardDrawn(whim)
