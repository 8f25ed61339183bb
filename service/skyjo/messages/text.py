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
    return player_of(view, view.viewer_id)


def player_of(view: pb.GameView, player_id: str) -> pb.Player:
    """The player who has an id, or an empty one."""
    return next((player for player in view.players if player.player_id == player_id), pb.Player())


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


def shown_deadline(view: pb.GameView) -> Timestamp | None:
    """The viewer's own deadline if they have one, and otherwise the table's earliest, if any clock is running."""
    return next((each.deadline for each in (own_seat(view), view) if each.HasField("deadline")), None)


def banks(view: pb.GameView, seconds_since: float = 0) -> dict[str, int]:
    """The whole seconds in the bank of each person who still has a seat, by player id."""
    # The deadline that `start_timeout` sets has no bank in it.
    is_start = view.round == 1 and view.phase == pb.PHASE_OPENING and view.rules.HasField("start_timeout")

    def left(player: pb.Player) -> int:
        bank = ceil(millis(player.time_bank) / 1000)
        is_running = player.HasField("deadline") and not is_start
        return min(bank, seconds_until(player.deadline, view, seconds_since)) if is_running else bank

    return {each.player_id: left(each) for each in view.players if each.HasField("time_bank") and not each.forfeited}


def stand_in_note(view: pb.GameView, player: pb.Player, name: str) -> str:
    """A sentence on how many turns a bot has played for a player and may still play, or an empty one."""
    played = player.stand_in_turns
    most = 0 if player.forfeited or view.HasField("outcome") else view.rules.max_stand_in_turns
    if not played:
        return f"A bot may play {_turns(most)} for {name}." if most and player.away else ""
    still = f", and may play {most - played or 'no'} more" if most else ""
    return f"A bot played {_turns(played)} for {name}{still}."


def has_used_up_stand_ins(view: pb.GameView, player: pb.Player) -> bool:
    """Whether a bot has played all the turns that it may for a player."""
    return 0 < view.rules.max_stand_in_turns <= player.stand_in_turns


def is_unearned_forfeit(view: pb.GameView) -> bool:
    """Whether a game was aborted because its forfeit would have gone to somebody who never moved."""
    has_no_shows = any(player.leave_reason == pb.LEAVE_REASON_NO_SHOW for player in view.players)
    return view.outcome.reason == pb.END_REASON_NO_SHOW and not has_no_shows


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
    if (deadline := shown_deadline(view)) is not None:
        lines.append(f"Time left: {_time(seconds_until(deadline, view))}.")
    if view.HasField("last_round"):
        lines.append(_last_round(view.last_round, rules))
    piles = f"Discard: {view.discard_top}. Draw pile: {view.draw_pile_size} cards."
    lines.append(f"{piles} You drew: {view.drawn_card}." if view.HasField("drawn_card") else piles)
    disconnected = [] if presence is None else disconnected_ids(view, presence)
    in_bank = banks(view)
    for player in view.players:
        bank = f", bank {_time(in_bank[player.player_id])}" if player.player_id in in_bank else ""
        lines += ["", _heading(view, player, disconnected) + bank, *_rows(player, rules)]
        if note := stand_in_note(view, player, printable(player.player_id)):
            lines.append(note)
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
    if is_unearned_forfeit(view):
        return "Game over, with no winner: a forfeit cannot go to somebody who never moved."
    reason = pb.EndReason.Name(view.outcome.reason).removeprefix("END_REASON_").replace("_", " ").lower()
    return f"Game over, with no winner: {reason}."


def _names(player_ids: Iterable[str]) -> str:
    return " and ".join(map(printable, player_ids))


def _turns(count: int) -> str:
    return f"{count} turn{'s' * (count != 1)}"


def _time(seconds: int) -> str:
    return f"{seconds} s" if seconds < 120 else str(timedelta(seconds=seconds))


def _last_round(result: pb.RoundResult, rules: Rules) -> str:
    scores = []
    for counted in result.scores:
        paid = penalty_paid(counted, rules)
        scores.append(f"{printable(counted.player_id)} {counted.score}" + (f" ({paid})" if paid else ""))
    return f"Round {result.round} scored: {', '.join(scores)}."


def _heading(view: pb.GameView, player: pb.Player, disconnected: list[str]) -> str:
    how, away = _LEAVE_REASONS.get(player.leave_reason), "away"
    if player.leave_reason == pb.LEAVE_REASON_AWAY and has_used_up_stand_ins(view, player):
        how = "away with no stand-in turns left"
    if player.HasField("return_deadline"):
        away += f", {_time(seconds_until(player.return_deadline, view))} to come back"
    notes = {
        "you": player.player_id == view.viewer_id,
        f"left: {how}" if how else "left": player.forfeited,
        away: player.away,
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
