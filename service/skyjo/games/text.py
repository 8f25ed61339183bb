"""A view drawn for a terminal. It is made from the message that the viewer gets anyway, so it can leak nothing."""

from itertools import groupby

from skyjo.engine.grid import GRID_SIZE, WIDTH
from skyjo.v1 import game_pb2 as pb

_MOVE_HELP = {
    "reveal": ("reveal", "turn a card up"),
    "draw": ("draw", "take the top of the draw pile"),
    "take_discard": ("takeDiscard", "swap the discard with a card"),
    "keep_drawn": ("keepDrawn", "swap the drawn card with a card"),
    "discard_drawn": ("discardDrawn", "discard it and turn a card up"),
}


def printable(text: str) -> str:
    """Users' text with whatever could steer a terminal spelled out."""
    return "".join(letter if letter.isprintable() else letter.encode("unicode_escape").decode() for letter in text)


def draw_table(view: pb.GameView) -> list[str]:
    lines = [f"Round {view.round}, version {view.version}. {_situation(view)}"]
    if view.HasField("last_round"):
        lines.append(_last_round(view.last_round))
    piles = f"Discard: {view.discard_top}. Draw pile: {view.draw_pile_size} cards."
    lines.append(f"{piles} You drew: {view.drawn_card}." if view.HasField("drawn_card") else piles)
    for player in view.players:
        lines += ["", _heading(view, player), *_rows(player)]
    if view.legal_moves:
        lines += ["", "Your moves:", *_moves(view)]
    return lines


def _situation(view: pb.GameView) -> str:
    current = printable(view.current_player_id)
    last_turn = f" Last turn: {printable(view.closer_id)} has closed." if view.closer_id else ""
    match view.phase:
        case pb.PHASE_OPENING:
            return "Everyone reveals two cards."
        case pb.PHASE_CHOOSING:
            return f"{current} draws or takes the discard.{last_turn}"
        case pb.PHASE_HOLDING:
            return f"{current} keeps or discards a drawn card.{last_turn}"
        case pb.PHASE_FINISHED:
            return f"Game over, won by {' and '.join(map(printable, view.outcome.winner_ids))}."
    reason = pb.EndReason.Name(view.outcome.reason).removeprefix("END_REASON_").replace("_", " ").lower()
    return f"Game over, with no winner: {reason}."


def _last_round(result: pb.RoundResult) -> str:
    scores = (f"{printable(s.player_id)} {s.score}{' (doubled)' if s.doubled else ''}" for s in result.scores)
    return f"Round {result.round} scored: {', '.join(scores)}."


def _heading(view: pb.GameView, player: pb.Player) -> str:
    notes = {
        printable(player.display_name): player.display_name != player.player_id,
        "you": player.player_id == view.viewer_id,
        "left": player.forfeited,
        "bot": player.HasField("bot"),
    }
    remark = ", ".join(note for note, applies in notes.items() if applies)
    name = printable(player.player_id) + (f" ({remark})" if remark else "")
    return f"{name}: showing {player.visible_score}, total {player.total_score}"


def _rows(player: pb.Player) -> list[str]:
    cells = [f"{position:>4}:[{_face(slot):>2}]" for position, slot in enumerate(player.grid)]
    return ["".join(cells[start : start + WIDTH]) for start in range(0, GRID_SIZE, WIDTH)]


def _face(slot: pb.Slot) -> str:
    if slot.state == pb.SLOT_STATE_FACE_UP:
        return str(slot.value)
    return "?" if slot.state == pb.SLOT_STATE_FACE_DOWN else ""


def _moves(view: pb.GameView) -> list[str]:
    lines = []
    for kind, moves in groupby(view.legal_moves, lambda move: str(move.WhichOneof("kind"))):
        name, meaning = _MOVE_HELP[kind]
        choices = "{}" if kind == "draw" else " | ".join(str(getattr(move, kind)) for move in moves)
        lines.append(f"  {name}: {choices}  ({meaning})")
    return lines
