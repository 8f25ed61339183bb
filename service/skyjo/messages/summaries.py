"""What the host is told of a game: everything but its cards, and never a sealed seed."""

from skyjo.engine import table_of
from skyjo.messages.times import timestamp
from skyjo.messages.values import outcome_message
from skyjo.messages.views import player_without_grid
from skyjo.model.clock_time import in_store_time
from skyjo.model.match import Match
from skyjo.v1 import game_pb2 as pb
from skyjo.v1 import game_service_pb2 as api


def summary_message(match: Match) -> api.GameSummary:
    """A match as lists and both feeds show it."""
    game = match.game
    table = in_store_time(match, table_of(game))
    return api.GameSummary(
        game_id=match.id,
        player_ids=[player.id for player in game.players],
        labels=match.labels,
        phase=pb.Phase.ValueType(game.phase),
        round=game.round,
        create_time=timestamp(match.created_at),
        update_time=timestamp(match.updated_at),
        outcome=outcome_message(game.outcome, game.players) if game.outcome else None,
        uid=match.uid.hex(),
        custom_deal=match.custom_deal,
        version=game.version,
        waiting_for=[game.players[seat].id for seat in table.waiting_for],
        deadline=None if table.deadline is None else timestamp(table.deadline),
        paused=game.paused,
        players=map(player_without_grid, table.players, table.deadlines, table.return_deadlines),
    )
