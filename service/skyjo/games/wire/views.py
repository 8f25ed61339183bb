"""The engine's projection as a `GameView`.

Joining encoded messages merges them. So the parts that seldom change are encoded once and joined, which is several
times faster than setting fifty slots one by one. The caches hold pure functions of public values, never games.
"""

from functools import cache, lru_cache

from skyjo.engine import Move, Player, Rules, Slot, Table, View, table_of, view_of
from skyjo.engine.cards import commitment
from skyjo.engine.grid import visible_score
from skyjo.games.match import Match
from skyjo.games.wire.times import timestamp
from skyjo.games.wire.values import (
    move_message,
    number_of,
    outcome_message,
    round_result_message,
    rules_message,
    slot_message,
)
from skyjo.v1 import game_pb2 as pb


def show_game(message: pb.GameView, match: Match, viewer: int | None, now: int) -> None:
    """Fills in an empty message for a seat or, with None, the public."""
    table = table_of(match.game)
    _show_table(message, match, table, now)
    if viewer is not None:
        show_seat(message, view_of(match.game, viewer, table))


def _show_table(message: pb.GameView, match: Match, table: Table, now: int) -> None:
    players = table.players
    message.MergeFromString(b"".join([*map(_player_part, players), _rules_part(table.rules)]))
    message.game_id = match.id
    message.seed_commitment = commitment(match.game.seed)
    message.custom_deal = match.custom_deal
    message.version = table.version
    message.phase = number_of(table.phase)
    message.round = table.round
    message.discard_top = table.discard_pile[-1]
    message.discard_pile_size = len(table.discard_pile)
    message.draw_pile_size = table.draw_pile_size
    if table.current is not None:
        message.current_player_id = players[table.current].id
    if table.starter is not None:
        message.starter_id = players[table.starter].id
    if table.closer is not None:
        message.closer_id = players[table.closer].id
    if table.deadline is not None:
        message.deadline.CopyFrom(timestamp(table.deadline))
        message.server_time.CopyFrom(timestamp(now))
    if table.last_round is not None:
        message.last_round.CopyFrom(round_result_message(table.last_round, players))
    if table.outcome is not None:
        message.outcome.CopyFrom(outcome_message(table.outcome, players))


def show_seat(message: pb.GameView, view: View) -> None:
    """Turns the public's message into a seat's."""
    player = view.table.players[view.seat]
    message.viewer_id = player.id
    if view.drawn is not None:
        message.drawn_card = view.drawn
    if view.legal_moves and player.bot is None:  # nobody may send a move for a bot
        message.MergeFromString(b"".join(map(_legal_move_part, view.legal_moves)))


@lru_cache(maxsize=4096)
def _player_part(player: Player) -> bytes:
    view = pb.GameView()
    view.players.add(
        player_id=player.id,
        display_name=player.name,
        visible_score=visible_score(player.grid),
        round_scores=player.round_scores,
        total_score=player.total,
        bot=number_of(player.bot),
        forfeited=player.has_left,
    ).MergeFromString(b"".join(map(_slot_part, player.grid)))
    return view.SerializeToString()


@lru_cache(maxsize=256)
def _rules_part(rules: Rules) -> bytes:
    return pb.GameView(rules=rules_message(rules)).SerializeToString()


@cache
def _slot_part(slot: Slot) -> bytes:
    return pb.Player(grid=[slot_message(slot)]).SerializeToString()


@cache
def _legal_move_part(move: Move) -> bytes:
    return pb.GameView(legal_moves=[move_message(move)]).SerializeToString()
