"""What a person types. Rows are A to C and columns 1 to 4, so that B2 is position 5."""

import re
from enum import Enum, auto

from skyjo.engine import CLEARED, Rules
from skyjo.engine.cards import cards_in_words
from skyjo.engine.grid import WIDTH, card_positions, new_grid
from skyjo.engine.legality import why_empty
from skyjo.messages.text import cards_owed, own_seat, rules_of
from skyjo.tools.terminal.cards import ROWS, place
from skyjo.tools.terminal.people_text import PAUSED
from skyjo.v1 import game_pb2 as pb

AWAY_PROMPT = "You are away. Type back to take your seat again."


class Command(Enum):
    """Names what a person can type that is not a move."""

    HINT = auto()
    HELP = auto()
    QUIT = auto()
    LEAVE = auto()
    AWAY = auto()
    BACK = auto()


class NotUnderstood(Exception):
    """A line is neither a command nor a legal move. The message tells the person why."""


_COMMANDS = {
    **dict.fromkeys(["h", "hint"], Command.HINT),
    **dict.fromkeys(["?", "help"], Command.HELP),
    **dict.fromkeys(["q", "quit", "exit"], Command.QUIT),
    "leave": Command.LEAVE,
    "away": Command.AWAY,
    "back": Command.BACK,
}
_CARD = r"[a-c] ?[1-4]"


def as_typed(move: pb.Move) -> str:
    """Spells a move as a person would type it, such as `d`, `b2` or `f b2`."""
    kind = str(move.WhichOneof("kind"))
    if kind == "draw":
        return "d"
    return ("f " if kind == "discard_drawn" else "") + place(getattr(move, kind)).lower()


def question(view: pb.GameView) -> str:
    """Words the prompt for the next move, with legal moves as examples."""
    first, last = as_typed(view.legal_moves[0]), as_typed(view.legal_moves[-1])
    if view.phase == pb.PHASE_OPENING:
        rules = rules_of(view)
        countdown = f" {cards_owed(own_seat(view), rules)} to go." if rules.opening_cards > 2 else ""
        return f"Turn up a card (such as {first}).{countdown}"
    if view.phase == pb.PHASE_CHOOSING:
        return f"Draw (d), or swap the {view.discard_top} for a card (such as {last})."
    return f"Swap the {view.drawn_card} for a card ({first}), or discard it and flip one ({last})."


def why_no_move(view: pb.GameView) -> str:
    """Tells a person who has no legal move why that is."""
    seat = own_seat(view)
    if seat.away:
        return AWAY_PROMPT
    if seat.forfeited:
        return "You have left the game, and can only watch."
    return PAUSED if view.paused else "It is not your turn."


def read_command(line: str, view: pb.GameView) -> Command | list[pb.Move]:
    """Reads a typed line as a command or as legal moves.

    An empty line gives no move, and in the opening a line may give as many as are owed. Raises `NotUnderstood`.
    """
    text = " ".join(line.lower().replace(",", " ").split())
    if text in _COMMANDS:
        return _COMMANDS[text]
    if not text:
        return []
    if not view.legal_moves:
        raise NotUnderstood(why_no_move(view))
    rules = rules_of(view)
    moves = _moves(text, view.phase, rules)
    for move in moves:
        if move not in view.legal_moves:
            raise NotUnderstood(_why_not(move, view, rules))
    if view.phase == pb.PHASE_OPENING and len(moves) > (owed := cards_owed(own_seat(view), rules)):
        raise NotUnderstood(f"You have only {cards_in_words(owed)} to turn up.")
    return moves


def _moves(text: str, phase: int, rules: Rules) -> list[pb.Move]:
    if text in ("d", "draw"):
        return [pb.Move(draw=pb.Move.Draw())]
    parts = re.fullmatch(rf"(f|flip)?((?: ?{_CARD})+)", text)
    if parts is None:
        raise NotUnderstood(f"That is not a move. {_places(rules)}, and ? lists what you can type.")
    positions = [ROWS.index(card[0].upper()) * WIDTH + int(card[-1]) - 1 for card in re.findall(_CARD, parts[2])]
    if phase == pb.PHASE_OPENING:
        return [pb.Move(reveal=position) for position in dict.fromkeys(positions)]
    if len(positions) > 1:
        raise NotUnderstood("Name one card.")
    if parts[1]:
        return [pb.Move(discard_drawn=positions[0])]
    return [pb.Move(keep_drawn=positions[0]) if phase == pb.PHASE_HOLDING else pb.Move(take_discard=positions[0])]


def _places(rules: Rules) -> str:
    last = card_positions(new_grid(rules.rows, rules.columns))[-1]
    return f"Places go from a1 to {place(last).lower()}"


def _why_not(move: pb.Move, view: pb.GameView, rules: Rules) -> str:
    kind = str(move.WhichOneof("kind"))
    if kind == "draw":
        if view.phase == pb.PHASE_HOLDING:
            return "You have already drawn."
        return f"First turn up {cards_in_words(rules.opening_cards)}."
    if not any(legal.WhichOneof("kind") == kind for legal in view.legal_moves):
        return "To flip a card, draw first."
    position = getattr(move, kind)
    if new_grid(rules.rows, rules.columns)[position] == CLEARED:
        return f"There is no {place(position)}: {why_empty(position, rules)}. {_places(rules)}."
    if own_seat(view).grid[position].state == pb.SLOT_STATE_CLEARED:
        return f"{place(position)} is empty: {why_empty(position, rules)}."
    return f"{place(position)} is already face up."
