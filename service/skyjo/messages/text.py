"""A view drawn for a terminal. It is made from the message that the viewer gets anyway, so it can leak nothing."""

from collections.abc import Iterable
from datetime import timedelta
from itertools import groupby
from math import ceil

from google.protobuf.timestamp_pb2 import Timestamp

from skyjo.engine import Rules
from skyjo.engine.cards import cards_in_words
from skyjo.engine.grid import WIDTH
from skyjo.engine.names import printable
from skyjo.engine.rules import Clearing
from skyjo.messages.requests import read_rules
from skyjo.messages.times import millis
from skyjo.v1 import game_pb2 as pb

STANDS_STILL = "Everyone is away, so the game stands still."
DOUBLED = "doubled"

_STANDARD = Rules()
_CLEARINGS = {Clearing.COLUMNS_AND_ROWS: "rows clear too", Clearing.NONE: "nothing clears"}
_MOVE_HELP = {
    "reveal": ("reveal", "turn a card up"),
    "draw": ("draw", "take the top of the draw pile"),
    "take_discard": ("takeDiscard", "swap the discard with a card"),
    "keep_drawn": ("keepDrawn", "swap the drawn card with a card"),
    "discard_drawn": ("discardDrawn", "discard it and turn a card up"),
}
_LEAVE_REASONS = {
    pb.LEAVE_REASON_RESIGNED: "resigned",
    pb.LEAVE_REASON_REMOVED: "removed by the host",
    pb.LEAVE_REASON_TIMEOUTS: "too many timeouts",
    pb.LEAVE_REASON_AWAY: "away for too long",
    pb.LEAVE_REASON_NO_SHOW: "never came",
}


def own_seat(view: pb.GameView) -> pb.Player:
    """The viewer's own player, which is empty for a spectator."""
    return next((player for player in view.players if player.player_id == view.viewer_id), pb.Player())


def rules_of(view: pb.GameView) -> Rules:
    """The engine's rules for a view. A value that only a newer server knows counts as the default."""
    known = {
        field.name: value
        for field, value in view.rules.ListFields()
        if field.enum_type is None or value in field.enum_type.values_by_number
    }
    return read_rules(pb.Rules(**known))


def cards_owed(player: pb.Player, rules: Rules) -> int:
    """How many cards a player must still reveal in the opening."""
    return rules.opening_cards - sum(slot.state == pb.SLOT_STATE_FACE_UP for slot in player.grid)


def stands_still(view: pb.GameView) -> bool:
    """Whether nobody moves because every person is away."""
    return any(player.away for player in view.players) and all(player.HasField("bot") for player in view.players)


def disconnected_ids(view: pb.GameView, presence: pb.Presence) -> list[str]:
    """The people who have no watch open. Bots, and players who have left, are not among them."""
    people = (player.player_id for player in view.players if player.away or not player.HasField("bot"))
    return [player_id for player_id in people if player_id not in presence.connected_ids]


def seconds_until(moment: Timestamp, view: pb.GameView, seconds_since: float = 0) -> int:
    """The whole seconds left to show. They count from the server's time, so this machine's clock may be wrong."""
    return max(0, ceil((millis(moment) - millis(view.server_time)) / 1000 - seconds_since))


def house_rules(rules: Rules) -> str:
    """A line that says how these rules differ from the standard game, or an empty one."""
    differences = []
    if rules.cards_per_grid != _STANDARD.cards_per_grid:
        differences.append(f"{rules.rows} by {rules.columns} grid")
    if rules.opening_cards != _STANDARD.opening_cards:
        differences.append(f"open {cards_in_words(rules.opening_cards)}")
    if rules.clearing is not _STANDARD.clearing:
        differences.append(_CLEARINGS[rules.clearing])
    if (cost := penalty("sum", rules.closer_multiplier, rules.closer_points)) != DOUBLED:
        differences.append(f"penalty {cost}" if cost else "no penalty")
    return f"House rules: {', '.join(differences)}." if differences else ""


def penalty(card_sum: int | str, multiplier: int, points: int) -> str:
    """What becomes of a beaten closer's sum: `DOUBLED`, a formula such as "24 x 3 + 10", or nothing."""
    if (multiplier, points) == (2, 0):
        return DOUBLED
    steps = (f" x {multiplier}" if multiplier > 1 else "") + (f" + {points}" if points else "")
    return f"{card_sum}{steps}" if steps else ""


def penalty_paid(counted: pb.RoundScore, rules: Rules) -> str:
    """The `penalty` in a player's score for a round, which is empty if they paid none."""
    multiplier = rules.closer_multiplier if counted.doubled else 1
    return penalty(counted.card_sum, multiplier, counted.score - multiplier * counted.card_sum)


def draw_table(view: pb.GameView, presence: pb.Presence | None = None) -> list[str]:
    """The lines of text that `include_text` adds to an answer."""
    rules = rules_of(view)
    lines = [f"Round {view.round}, version {view.version}. {_situation(view, rules)}"]
    if in_force := house_rules(rules):
        lines.append(in_force)
    if view.HasField("deadline"):
        lines.append(f"Time left: {_time_until(view.deadline, view)}.")
    if view.HasField("last_round"):
        lines.append(_last_round(view.last_round, rules))
    piles = f"Discard: {view.discard_top}. Draw pile: {view.draw_pile_size} cards."
    lines.append(f"{piles} You drew: {view.drawn_card}." if view.HasField("drawn_card") else piles)
    disconnected = [] if presence is None else disconnected_ids(view, presence)
    for player in view.players:
        lines += ["", _heading(view, player, disconnected), *_rows(player, rules)]
    if view.legal_moves:
        lines += ["", "Your moves:", *_moves(view)]
    elif not view.HasField("outcome") and own_seat(view).away:
        lines += ["", "You are away. To take your seat back, send SetAway with away: false."]
    return lines


def _situation(view: pb.GameView, rules: Rules) -> str:
    current = printable(view.current_player_id)
    last_turn = f" Last turn: {printable(view.closer_id)} has closed." if view.closer_id else ""
    if view.paused:
        return "Paused, until the host sends SetPaused with paused: false."
    if not view.HasField("outcome") and stands_still(view):
        return STANDS_STILL
    match view.phase:
        case pb.PHASE_OPENING:
            # `waiting_for` would leave out the bots.
            late = (player.player_id for player in view.players if cards_owed(player, rules))
            return f"Everyone reveals {cards_in_words(rules.opening_cards)}. Waiting for {_names(late)}."
        case pb.PHASE_CHOOSING:
            return f"{current} draws or takes the discard.{last_turn}"
        case pb.PHASE_HOLDING:
            return f"{current} keeps or discards a drawn card.{last_turn}"
        case pb.PHASE_FINISHED:
            how = " on a forfeit" if view.outcome.reason == pb.END_REASON_FORFEIT else ""
            return f"Game over, won by {_names(view.outcome.winner_ids)}{how}."
    reason = pb.EndReason.Name(view.outcome.reason).removeprefix("END_REASON_").replace("_", " ").lower()
    return f"Game over, with no winner: {reason}."


def _names(player_ids: Iterable[str]) -> str:
    return " and ".join(map(printable, player_ids))


def _time_until(moment: Timestamp, view: pb.GameView) -> str:
    seconds = seconds_until(moment, view)
    return f"{seconds} s" if seconds < 120 else str(timedelta(seconds=seconds))


def _last_round(result: pb.RoundResult, rules: Rules) -> str:
    scores = []
    for counted in result.scores:
        paid = penalty_paid(counted, rules)
        scores.append(f"{printable(counted.player_id)} {counted.score}" + (f" ({paid})" if paid else ""))
    return f"Round {result.round} scored: {', '.join(scores)}."


def _heading(view: pb.GameView, player: pb.Player, disconnected: list[str]) -> str:
    has_time = player.HasField("return_deadline")
    notes = {
        "you": player.player_id == view.viewer_id,
        f"left: {_LEAVE_REASONS[player.leave_reason]}" if player.leave_reason else "left": player.forfeited,
        f"away, {_time_until(player.return_deadline, view)} to come back" if has_time else "away": player.away,
        "not connected": player.player_id in disconnected,
        "bot": player.HasField("bot"),
    }
    remarks = [] if player.display_name == player.player_id else [printable(player.display_name)]
    remark = ", ".join(remarks + [note for note, applies in notes.items() if applies])
    name = printable(player.player_id) + (f" ({remark})" if remark else "")
    return f"{name}: showing {player.visible_score}, total {player.total_score}"


def _rows(player: pb.Player, rules: Rules) -> list[str]:
    cells = [f"{position:>4}:[{_face(slot):>2}]" for position, slot in enumerate(player.grid)]
    return ["".join(cells[start : start + rules.columns]) for start in range(0, rules.rows * WIDTH, WIDTH)]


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
