"""What a person types. Rows are A to C and columns 1 to 4, so that B2 is position 5."""

import re
from enum import Enum, auto

from skyjo.engine.grid import WIDTH
from skyjo.games.text import own_seat
from skyjo.tools.terminal.cards import ROWS
from skyjo.tools.terminal.people_text import PAUSED
from skyjo.v1 import game_pb2 as pb

HELP = """\
Have the lowest total when someone reaches the target. Three equal cards in a column leave the table.
Whoever turns up their last card first closes the round, and pays double unless they score lowest.
  b2     the card in row B, column 2: turn it up, or swap it for the discard or for the card that you drew
  d      draw a card
  f b2   discard the card that you drew, and flip B2
  h      ask for a hint
  q      quit; on a server, your seat waits for you
  away   on a server, let a bot play your seat until you type back
  leave  give up your seat, for good"""

AWAY_PROMPT = "You are away. Type back to take your seat again."


class Command(Enum):
    HINT = auto()
    HELP = auto()
    QUIT = auto()
    LEAVE = auto()
    AWAY = auto()
    BACK = auto()


class NotUnderstood(Exception):
    """Its message says what to type instead."""


_COMMANDS = {
    **dict.fromkeys(["h", "hint"], Command.HINT),
    **dict.fromkeys(["?", "help"], Command.HELP),
    **dict.fromkeys(["q", "quit", "exit"], Command.QUIT),
    "leave": Command.LEAVE,
    "away": Command.AWAY,
    "back": Command.BACK,
}
_CARD = r"[a-c] ?[1-4]"


def place(position: int) -> str:
    return f"{ROWS[position // WIDTH]}{position % WIDTH + 1}"


def as_typed(move: pb.Move) -> str:
    kind = str(move.WhichOneof("kind"))
    if kind == "draw":
        return "d"
    return ("f " if kind == "discard_drawn" else "") + place(getattr(move, kind)).lower()


def question(view: pb.GameView) -> str:
    """The prompt for the next move, with legal moves as examples."""
    first, last = as_typed(view.legal_moves[0]), as_typed(view.legal_moves[-1])
    if view.phase == pb.PHASE_OPENING:
        return f"Turn up a card (such as {first})."
    if view.phase == pb.PHASE_CHOOSING:
        return f"Draw (d), or swap the {view.discard_top} for a card (such as {last})."
    return f"Swap the {view.drawn_card} for a card ({first}), or discard it and flip one ({last})."


def why_no_move(view: pb.GameView) -> str:
    seat = own_seat(view)
    if seat.away:
        return AWAY_PROMPT
    if seat.forfeited:
        return "You have left the game, and can only watch."
    return PAUSED if view.paused else "It is not your turn."


def read_command(line: str, view: pb.GameView) -> Command | list[pb.Move]:
    """A command, or legal moves: none for an empty line, and in the opening up to two."""
    text = " ".join(line.lower().replace(",", " ").split())
    if text in _COMMANDS:
        return _COMMANDS[text]
    if not text:
        return []
    if not view.legal_moves:
        raise NotUnderstood(why_no_move(view))
    moves = _moves(text, view.phase)
    for move in moves:
        if move not in view.legal_moves:
            raise NotUnderstood(_why_not(move, view))
    return moves


def _moves(text: str, phase: int) -> list[pb.Move]:
    if text in ("d", "draw"):
        return [pb.Move(draw=pb.Move.Draw())]
    parts = re.fullmatch(rf"(f|flip)? ?({_CARD}) ?({_CARD})?", text)
    if parts is None:
        raise NotUnderstood("That is not a move. Places go from a1 to c4, and ? lists what you can type.")
    positions = [ROWS.index(card[0].upper()) * WIDTH + int(card[-1]) - 1 for card in parts.groups()[1:] if card]
    if phase == pb.PHASE_OPENING:
        return [pb.Move(reveal=position) for position in dict.fromkeys(positions)]
    if len(positions) > 1:
        raise NotUnderstood("Name one card.")
    if parts[1]:
        return [pb.Move(discard_drawn=positions[0])]
    return [pb.Move(keep_drawn=positions[0]) if phase == pb.PHASE_HOLDING else pb.Move(take_discard=positions[0])]


def _why_not(move: pb.Move, view: pb.GameView) -> str:
    kind = str(move.WhichOneof("kind"))
    if kind == "draw":
        return "You have already drawn." if view.phase == pb.PHASE_HOLDING else "First turn up two cards."
    if not any(legal.WhichOneof("kind") == kind for legal in view.legal_moves):
        return "To flip a card, draw first."
    position = getattr(move, kind)
    grid = next(player.grid for player in view.players if player.player_id == view.viewer_id)
    is_cleared = grid[position].state == pb.SLOT_STATE_CLEARED
    return f"{place(position)} {'is empty: its column was cleared' if is_cleared else 'is already face up'}."
