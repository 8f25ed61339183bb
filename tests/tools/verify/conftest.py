import pytest

from skyjo.v1 import event_pb2
from skyjo.v1.game_service_pb2 import GameRecord
from tests.support.random_games import random_game
from tests.tools.verify.records import record_of


@pytest.fixture(scope="session")
def records():
    return [record_of(random_game(seed)) for seed in range(60)]


@pytest.fixture
def record(records):
    """A game on a full grid, played to its end, with a bot's move, a person's, and a timeout after the opening."""

    def is_eventful(record):
        has_late_timeout = any(step.HasField("timeout") for step in record.steps[20:])
        has_bot = any(step.actor == event_pb2.ACTOR_BOT for step in record.steps)
        has_full_grid = (record.rules.rows, record.rules.columns) == (3, 4)
        return record.outcome.winner_ids and has_full_grid and has_late_timeout and has_bot

    shortest = min(filter(is_eventful, records), key=lambda record: len(record.steps))
    return GameRecord.FromString(shortest.SerializeToString())
