"""All that is needed to replay a game that is over."""

from skyjo.engine import Outcome, Seat
from skyjo.engine.cards import commitment
from skyjo.engine.names import shown_name
from skyjo.games.match import Match
from skyjo.games.wire.values import outcome_message, rules_message
from skyjo.v1 import game_pb2 as pb
from skyjo.v1 import game_service_pb2 as api


def record_without_steps(match: Match, outcome: Outcome) -> api.GameRecord:
    game = match.game
    return api.GameRecord(
        game_id=match.id,
        players=[_seat_message(player.as_seated) for player in game.players],
        rules=rules_message(game.rules),
        decks=[api.StackedDeck(cards=stack) for stack in game.stacks],
        seed_commitment=commitment(game.seed),
        outcome=outcome_message(outcome, game.players),
        custom_deal=match.custom_deal,
    )


def _seat_message(seat: Seat) -> api.Seat:
    bot = pb.BotLevel.ValueType(seat.bot) if seat.bot else None
    return api.Seat(player_id=seat.id, display_name=shown_name(seat.name, seat.id), bot=bot)
