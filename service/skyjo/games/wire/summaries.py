"""What the host is told of a game: everything but its cards."""

from skyjo.games.match import Match
from skyjo.games.wire.times import timestamp
from skyjo.games.wire.values import outcome_message
from skyjo.v1 import game_pb2 as pb
from skyjo.v1 import game_service_pb2 as api


def summary_message(match: Match) -> api.GameSummary:
    game = match.game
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
    )
