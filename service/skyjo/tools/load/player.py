"""A simple strategy that takes little CPU time. Its games are about as long as people's."""

from collections.abc import Callable

from skyjo.tools.load.client import Move, Step, View
from skyjo.v1 import game_pb2 as pb

OPENING = pb.PHASE_OPENING, "PHASE_OPENING"
CHOOSING = pb.PHASE_CHOOSING, "PHASE_CHOOSING"
OVER = pb.PHASE_FINISHED, "PHASE_FINISHED", pb.PHASE_ABORTED, "PHASE_ABORTED"
_FACE_DOWN = pb.SLOT_STATE_FACE_DOWN, "SLOT_STATE_FACE_DOWN"
_FACE_UP = pb.SLOT_STATE_FACE_UP, "SLOT_STATE_FACE_UP"

_WORTH_KEEPING = 4

Choose = Callable[[View], Step]


def choose(view: View) -> Step:
    """Chooses the game's next move, from the view of whoever moved last. That view has the drawn card, if any."""
    if view.phase in OPENING:
        return next(
            Step(player.player_id, Move("reveal", position))
            for player in view.players
            for position in (0, 1)
            if player.grid[position].state in _FACE_DOWN
        )
    player_id = view.current_player_id
    grid = list(next(player for player in view.players if player.player_id == player_id).grid)
    hidden = next(position for position, slot in enumerate(grid) if slot.state in _FACE_DOWN)
    highest, worst = max(((slot.value, at) for at, slot in enumerate(grid) if slot.state in _FACE_UP), default=(0, 0))
    is_choosing = view.phase in CHOOSING
    card = view.discard_top if is_choosing else view.drawn_card
    if card <= _WORTH_KEEPING:
        position = worst if highest > _WORTH_KEEPING else hidden
        return Step(player_id, Move("take_discard" if is_choosing else "keep_drawn", position))
    return Step(player_id, Move("draw") if is_choosing else Move("discard_drawn", hidden))
