"""The easy bot plays as a beginner: it likes low cards, and sees no columns, no other grid and no danger in closing."""

from skyjo.bots.pace import must_hurry
from skyjo.engine import DiscardDrawn, Draw, KeepDrawn, Move, Phase, Reveal, TakeDiscard, View
from skyjo.engine.grid import face_down_positions, face_up_cards

LOW = 4
HIGH = 9


def choose_move(view: View) -> Move:
    """Puts a low card in place of a high or a face-down one, and keeps any drawn card that improves on a high one."""
    table = view.table
    grid = table.players[view.seat].grid
    face_down = face_down_positions(grid)
    # This varies the choice without randomness. It follows from the play alone, so equal deals get equal moves.
    any_face_down = face_down[(7 * table.round + 5 * table.turns + 3 * view.seat) % len(face_down)]
    if table.phase is Phase.OPENING:
        return Reveal(any_face_down)

    highest = max(face_up_cards(grid), default=LOW)
    high_position = grid.index(highest) if highest >= HIGH and not must_hurry(table) else None
    target = any_face_down if high_position is None else high_position
    if view.drawn is None:
        return TakeDiscard(target) if table.discard_pile[-1] <= LOW else Draw()
    if view.drawn <= LOW or (high_position is not None and view.drawn < highest):
        return KeepDrawn(target)
    return DiscardDrawn(any_face_down)
