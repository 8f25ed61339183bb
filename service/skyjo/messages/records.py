"""All that is needed to replay a game that is over."""

from collections.abc import Sequence

from skyjo.engine import Seat
from skyjo.engine.cards import commitment
from skyjo.engine.events import RoundScored
from skyjo.engine.names import shown_name
from skyjo.messages.steps import step_message
from skyjo.messages.times import duration, timestamp
from skyjo.messages.values import Players, outcome_message, round_result_message, rules_message
from skyjo.model.match import Entry, Match
from skyjo.v1 import game_pb2 as pb
from skyjo.v1 import game_service_pb2 as api


def record_without_steps(match: Match, *, shows_labels: bool, shows_deal: bool) -> api.GameRecord:
    """The record of a game that is over, but for what `add_to_record` takes from its log."""
    game = match.game
    assert game.outcome is not None
    has_both_rules = game.rules.max_stand_in_turns is None and game.earlier_rules_through < game.version
    return api.GameRecord(
        game_id=match.id,
        players=[_seat_message(player.as_seated) for player in game.players],
        rules=rules_message(game.rules),
        decks=[api.StackedDeck(cards=stack) for stack in game.stacks if shows_deal],
        seed_commitment=commitment(game.seed),
        outcome=outcome_message(game.outcome._replace(seed=game.seed if shows_deal else ""), game.players),
        custom_deal=match.custom_deal,
        uid=match.uid.hex(),
        labels=match.labels if shows_labels else None,
        create_time=timestamp(match.created_at),
        notify_after=duration(match.notify_after),
        seal_deal=game.is_sealed,
        earlier_rules_through=game.earlier_rules_through if has_both_rules else None,
    )


def add_to_record(record: api.GameRecord, players: Players, entries: Sequence[Entry]) -> None:
    """Appends the steps of these versions to a record, and the rounds that they scored."""
    for entry in entries:
        record.steps.append(step_message(entry, players))
        for event in entry.events:
            if isinstance(event, RoundScored):
                record.rounds.append(round_result_message(event.result, [player.id for player in players]))


def _seat_message(seat: Seat) -> api.Seat:
    bot = pb.BotLevel.ValueType(seat.bot) if seat.bot else None
    return api.Seat(player_id=seat.id, display_name=shown_name(seat.name, seat.id), bot=bot)
