"""What the host is told of a game: everything but its cards, and never a sealed seed."""

from skyjo.engine.clocks import deadline
from skyjo.engine.legality import awaited_people
from skyjo.messages.times import timestamp
from skyjo.messages.values import outcome_message
from skyjo.model.match import Match
from skyjo.v1 import game_pb2 as pb
from skyjo.v1 import game_service_pb2 as api


def summary_message(match: Match) -> api.GameSummary:
    """A match as lists and both feeds show it."""
    game = match.game
    time_is_up = deadline(game)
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
        waiting_for=[game.players[seat].id for seat in awaited_people(game)],
        deadline=None if time_is_up is None else timestamp(time_is_up),
        paused=game.paused,
    )
