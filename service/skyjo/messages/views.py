"""The engine's view as a `GameView`. Only public values are cached, so no cache can leak a card or go stale."""

from functools import lru_cache

from skyjo.engine import CLEARED, FACE_DOWN, BotLevel, LeaveReason, Player, Rules, Table, View, table_of, view_of
from skyjo.engine.cards import COPIES, commitment
from skyjo.engine.grid import GRID_SIZE, Slot, visible_score
from skyjo.engine.moves import DiscardDrawn, Draw, KeepDrawn, Reveal, TakeDiscard
from skyjo.engine.names import shown_name
from skyjo.engine.scoring import RoundResult
from skyjo.messages.fields import CachedField, LengthDelimitedField
from skyjo.messages.times import encode_time
from skyjo.messages.values import (
    move_message,
    outcome_message,
    round_result_message,
    rules_message,
    slot_message,
)
from skyjo.model.clock_time import in_store_time
from skyjo.model.match import Match
from skyjo.v1 import game_pb2 as pb
from skyjo.v1.game_service_pb2 import GameSummary

_VERSION = CachedField(pb.GameView, "version")
_PHASE = CachedField(pb.GameView, "phase")
_ROUND = CachedField(pb.GameView, "round")
_DISCARD_TOP = CachedField(pb.GameView, "discard_top")
_DISCARD_PILE_SIZE = CachedField(pb.GameView, "discard_pile_size")
_DRAW_PILE_SIZE = CachedField(pb.GameView, "draw_pile_size")
_DRAWN_CARD = CachedField(pb.GameView, "drawn_card")
_CUSTOM_DEAL = CachedField(pb.GameView, "custom_deal")
_PAUSED = CachedField(pb.GameView, "paused")
_GAME_ID = LengthDelimitedField(pb.GameView, "game_id")
_SEED_COMMITMENT = LengthDelimitedField(pb.GameView, "seed_commitment")
_PLAYERS = LengthDelimitedField(pb.GameView, "players")
_CURRENT_PLAYER_ID = LengthDelimitedField(pb.GameView, "current_player_id")
_STARTER_ID = LengthDelimitedField(pb.GameView, "starter_id")
_CLOSER_ID = LengthDelimitedField(pb.GameView, "closer_id")
_VIEWER_ID = LengthDelimitedField(pb.GameView, "viewer_id")
_WAITING_FOR = LengthDelimitedField(pb.GameView, "waiting_for")
_DEADLINE = LengthDelimitedField(pb.GameView, "deadline")
_SERVER_TIME = LengthDelimitedField(pb.GameView, "server_time")
_LEGAL_MOVES = LengthDelimitedField(pb.GameView, "legal_moves")
_VISIBLE_SCORE = CachedField(pb.Player, "visible_score")
_TIME_BANK = LengthDelimitedField(pb.Player, "time_bank")
_OWN_DEADLINE = LengthDelimitedField(pb.Player, "deadline")
_RETURN_DEADLINE = LengthDelimitedField(pb.Player, "return_deadline")

_EVERY_SLOT: list[Slot] = [FACE_DOWN, CLEARED, *COPIES]
_SLOTS = {slot: pb.Player(grid=[slot_message(slot)]).SerializeToString() for slot in _EVERY_SLOT}
_DRAW = _LEGAL_MOVES.of(move_message(Draw()).SerializeToString())
_MOVES_AT = {
    kind: [_LEGAL_MOVES.of(move_message(kind(position)).SerializeToString()) for position in range(GRID_SIZE)]
    for kind in (Reveal, TakeDiscard, KeepDrawn, DiscardDrawn)
}


def fill_view(message: pb.GameView, match: Match, viewer: int | None, now: int) -> None:
    """Fills in an empty message for a seat or, with None, the public."""
    table = table_of(match.game)
    message.MergeFromString(encode_table(match, table, now))
    if viewer is not None:
        message.MergeFromString(encode_seat(view_of(match.game, viewer, table)))


def remove_deadlines(message: pb.GameView | GameSummary) -> None:
    """Takes out of a view or a summary all that a countdown is made from."""
    message.ClearField("deadline")
    if isinstance(message, pb.GameView):
        message.ClearField("server_time")
    for player in message.players:
        player.ClearField("deadline")
        player.ClearField("return_deadline")


def encode_table(match: Match, table: Table, now: int) -> bytes:
    """Encodes the `GameView` that everyone may see."""
    if match.outage_total or match.outages:
        table = in_store_time(match, table)
    players = table.players
    parts = [
        _GAME_ID.of(match.id.encode()),
        _SEED_COMMITMENT.of(commitment(match.game.seed).encode()),
        _CUSTOM_DEAL[match.custom_deal],
        _rules(table.rules),
        *map(_player, players, table.deadlines, table.return_deadlines),
        _VERSION[table.version],
        _PHASE[table.phase],
        _ROUND[table.round],
        _DISCARD_TOP[table.discard_pile[-1]],
        _DISCARD_PILE_SIZE[len(table.discard_pile)],
        _DRAW_PILE_SIZE[table.draw_pile_size],
        _PAUSED[table.paused],
    ]
    for seat in table.waiting_for:
        parts.append(_WAITING_FOR.of(players[seat].id.encode()))
    if table.current is not None:
        parts.append(_CURRENT_PLAYER_ID.of(players[table.current].id.encode()))
    if table.starter is not None:
        parts.append(_STARTER_ID.of(players[table.starter].id.encode()))
    if table.closer is not None:
        parts.append(_CLOSER_ID.of(players[table.closer].id.encode()))
    if table.deadline is not None:
        parts.append(_DEADLINE.of(encode_time(table.deadline)))
    if table.deadline is not None or any(table.return_deadlines):
        parts.append(_SERVER_TIME.of(encode_time(now)))
    if table.last_round is not None:
        parts.append(_last_round(table.last_round, tuple(player.id for player in players)))
    if table.outcome is not None:
        parts.append(pb.GameView(outcome=outcome_message(table.outcome, players)).SerializeToString())
    return b"".join(parts)


def encode_seat(view: View) -> bytes:
    """Encodes the fields that a seat's `GameView` has beyond the public's."""
    player = view.table.players[view.seat]
    parts = [_VIEWER_ID.of(player.id.encode()), _DRAWN_CARD[view.drawn]]
    if player.bot is None:  # Nobody may send a move for a bot.
        parts += [
            _DRAW if isinstance(move, Draw) else _MOVES_AT[type(move)][move.position] for move in view.legal_moves
        ]
    return b"".join(parts)


@lru_cache(maxsize=256)
def _rules(rules: Rules) -> bytes:
    return pb.GameView(rules=rules_message(rules)).SerializeToString()


@lru_cache(maxsize=128)
def _last_round(result: RoundResult, player_ids: tuple[str, ...]) -> bytes:
    return pb.GameView(last_round=round_result_message(result, player_ids)).SerializeToString()


def player_without_grid(player: Player, deadline: int | None, return_deadline: int | None) -> pb.Player:
    """A seat as a summary has it."""
    return pb.Player.FromString(_all_but_the_grid(player, deadline, return_deadline))


@lru_cache(maxsize=4096)
def _player(player: Player, deadline: int | None, return_deadline: int | None) -> bytes:
    return _PLAYERS.of(
        b"".join([_all_but_the_grid(player, deadline, return_deadline), *map(_SLOTS.__getitem__, player.grid)])
    )


def _all_but_the_grid(player: Player, deadline: int | None, return_deadline: int | None) -> bytes:
    encoded = _standing(
        player.id,
        player.name,
        player.round_scores,
        player.bot,
        player.is_away,
        player.has_left,
        player.leave_reason,
        player.stand_in_turns,
    )
    if player.bank is not None:
        encoded += _TIME_BANK.of(encode_time(player.bank))
    if deadline is not None:
        encoded += _OWN_DEADLINE.of(encode_time(deadline))
    if return_deadline is not None:
        encoded += _RETURN_DEADLINE.of(encode_time(return_deadline))
    return encoded + _VISIBLE_SCORE[visible_score(player.grid)]


@lru_cache(maxsize=4096)
def _standing(
    player_id: str,
    name: str,
    round_scores: tuple[int, ...],
    bot: BotLevel | None,
    is_away: bool,
    has_left: bool,
    leave_reason: LeaveReason | None,
    stand_in_turns: int,
) -> bytes:
    """Encodes the fields of a player that seldom change."""
    return pb.Player(
        player_id=player_id,
        display_name=shown_name(name, player_id),
        round_scores=round_scores,
        total_score=sum(round_scores),
        bot=pb.BotLevel.ValueType(bot) if bot else None,
        away=is_away,
        forfeited=has_left,
        leave_reason=pb.LeaveReason.ValueType(leave_reason or 0),
        stand_in_turns=stand_in_turns,
    ).SerializeToString()
