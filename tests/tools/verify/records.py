"""Records made without a server, and the command that checks them."""

from click.testing import CliRunner

from skyjo.cli import main
from skyjo.engine import Abort, EndReason, Play, Rules, Seat, Timeout, apply, new_game
from skyjo.messages.records import add_to_record, record_without_steps
from skyjo.model.match import Actor, Entry, Match
from skyjo.v1.game_service_pb2 import GameRecord
from tests.support.random_games import START


def record_of(versions, host_chose_seed=True):
    """From `(game, change, events, now)` for each version."""
    entries = []
    for game, change, events, now in list(versions)[1:]:
        if isinstance(change, Play) and game.players[change.seat].bot:
            actor = Actor.BOT
        else:
            is_by_a_clock = getattr(getattr(change, "reason", None), "name", "") in ("IDLE", "NO_SHOW", "AWAY")
            actor = Actor.SERVER if isinstance(change, Timeout) or is_by_a_clock else Actor.HOST
        entries.append(Entry(game.version, now, actor, change, events))
    match = Match("g", b"uid", b"", (), {}, host_chose_seed, START, now, game)
    record = record_without_steps(match, shows_labels=True, shows_deal=True)
    add_to_record(record, game.players, entries)
    return record


def without(record, *fields):
    copy = GameRecord.FromString(record.SerializeToString())
    for field in fields:
        copy.ClearField(field)
    return copy


def sealed(record):
    copy = without(record, "decks")
    copy.outcome.ClearField("seed")
    return copy


def aborted_at_once(seed, stacks=(), name="Ana", reason=EndReason.ABORTED_BY_HOST):
    game, _ = new_game([Seat("ana", name), Seat("ben", "Ben")], Rules(), seed, stacks)
    abort = Abort(reason)
    return record_of([None, (apply(game, abort)[0], abort, [], START)], host_chose_seed=False)


def skyjo_verify(content, *arguments):
    return CliRunner().invoke(main, ["verify", *arguments], input=content, catch_exceptions=False)
