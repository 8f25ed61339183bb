"""The rule that ends every round: past a certain lap, each turn of a bot turns up a card."""

from skyjo.engine import FACE_DOWN, Draw, Move, Table, View

FREE_LAPS = 30


def lap(table: Table) -> int:
    """Returns how many turns the current player has had before this one, in this round."""
    return (table.turns - 1) // len(table.players)


def must_hurry(table: Table) -> bool:
    """Says whether the round has gone on unclosed for so long that a bot must turn up a card."""
    return table.closer is None and lap(table) >= FREE_LAPS


def allowed_moves(view: View) -> tuple[Move, ...]:
    """Returns the legal moves, without those that replace a face-up card once the bot must hurry."""
    if not must_hurry(view.table):
        return view.legal_moves
    grid = view.table.players[view.seat].grid
    return tuple(move for move in view.legal_moves if isinstance(move, Draw) or grid[move.position] == FACE_DOWN)
