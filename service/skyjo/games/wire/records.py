"""All that is needed to replay a game that is over."""

from skyjo.engine import Abort, Leave, Outcome, Play, Timeout
from skyjo.engine.cards import commitment
from skyjo.games.match import Entry, Match
from skyjo.games.wire.times import timestamp
from skyjo.games.wire.values import Players, move_message, number_of, outcome_message, rules_message
from skyjo.v1 import game_service_pb2 as api


def record_without_steps(match: Match, outcome: Outcome) -> api.GameRecord:
    game = match.game
    seats = [player.as_seated for player in game.players]
    return api.GameRecord(
        game_id=match.id,
        players=[api.Seat(player_id=seat.id, display_name=seat.name, bot=number_of(seat.bot)) for seat in seats],
        rules=rules_message(game.rules),
        decks=[api.StackedDeck(cards=stack) for stack in game.stacks],
        seed_commitment=commitment(game.seed),
        outcome=outcome_message(outcome, game.players),
        custom_deal=match.custom_deal,
    )


def step_message(entry: Entry, players: Players) -> api.GameRecord.Step:
    step = api.GameRecord.Step(version=entry.version, time=timestamp(entry.time), actor=number_of(entry.actor))
    match entry.change:
        case Play(seat, move):
            step.player_id = players[seat].id
            step.move.CopyFrom(move_message(move))
        case Leave(seat):
            step.player_id = players[seat].id
            step.leave.SetInParent()
        case Timeout(seat):
            step.player_id = players[seat].id
            step.timeout.SetInParent()
        case Abort(reason):
            step.abort = number_of(reason)
    return step
