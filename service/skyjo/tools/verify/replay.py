"""Checks a record with nothing but the rules: deals from its seed, replays its steps, and compares the outcome."""

import re
from typing import assert_never

from google.protobuf.json_format import MessageToDict

from skyjo.engine import (
    Abort,
    Change,
    EndReason,
    Game,
    Illegal,
    Invalid,
    Leave,
    LeaveReason,
    Play,
    SetAway,
    SetPaused,
    Timeout,
    apply,
    new_game,
)
from skyjo.engine.cards import commitment
from skyjo.engine.names import quoted
from skyjo.games.match import Actor
from skyjo.games.wire import requests
from skyjo.games.wire.steps import BadStep, read_step
from skyjo.games.wire.times import millis
from skyjo.games.wire.values import outcome_message
from skyjo.v1 import game_pb2 as pb
from skyjo.v1.game_service_pb2 import GameRecord

_SERVERS_SEED = re.compile(r"[0-9a-f]{64}")


class Discrepancy(Exception):
    """The first thing in a record that cannot be true."""


def verify(record: GameRecord, known_commitment: str | None = None) -> Game:
    """The game at its end. `known_commitment` is the one that a player saw at the start."""
    _check_seed(record, known_commitment)
    game = _first_deal(record)
    time = 0
    for index, step in enumerate(record.steps):
        try:
            game, time = _replay(game, step, time), millis(step.time)
        except (BadStep, Discrepancy, Illegal, Invalid) as error:
            raise Discrepancy(f"steps[{index}], version {step.version}: {error}") from None
    if game.outcome is None:
        raise Discrepancy(f"The steps stop at version {game.version}, but the game is not over.")
    outcome = outcome_message(game.outcome, game.players)
    if not record.rules.on_leave and not any(standing.leave_reason for standing in record.outcome.standings):
        for standing in outcome.standings:  # a record of release 1.0, which had neither field
            standing.ClearField("leave_reason")
    _check_outcome(record.outcome, outcome)
    return game


def _check_seed(record: GameRecord, known_commitment: str | None) -> None:
    seed, committed = record.outcome.seed, record.seed_commitment.lower()
    if not seed:
        raise Discrepancy("The record has no outcome.seed.")
    if known_commitment is not None and committed != known_commitment.lower():
        raise Discrepancy(f"seedCommitment is {committed!r}, not the one that you gave.")
    if commitment(seed) != committed:
        raise Discrepancy(f"The seed's SHA-256 is {commitment(seed)}, but seedCommitment is {committed!r}.")
    if not record.custom_deal:
        if any(deck.cards for deck in record.decks):
            raise Discrepancy("The record has stacked decks, but customDeal is false.")
        if not _SERVERS_SEED.fullmatch(seed):
            raise Discrepancy("The seed is not one that a server picks (64 hex digits), but customDeal is false.")


def _first_deal(record: GameRecord) -> Game:
    try:
        seats, rules = requests.read_seats(record.players), requests.read_rules(record.rules)
        # A record does not say when the game was created, so no timeout in the first opening is too early.
        long_ago = -(rules.start_timeout or rules.opening_timeout or 0)
        return new_game(seats, rules, record.outcome.seed, requests.read_stacks(record.decks), long_ago)[0]
    except Invalid as error:
        raise Discrepancy(str(error)) from None


def _replay(game: Game, step: GameRecord.Step, previous_time: int) -> Game:
    now = millis(step.time)
    if step.version != game.version + 1:
        raise Discrepancy(f"Version {game.version + 1} belongs here: a step is missing, repeated or out of order.")
    if not step.HasField("time") or now < previous_time:
        raise Discrepancy("Its time is missing, or is before that of the step before it.")
    change = read_step(step, game.players)
    after, _ = apply(game, change, now)
    actors = _who_can_make(game, change)
    if int(step.actor) not in actors:
        raise Discrepancy(f"Its actor must be {' or '.join(f'ACTOR_{actor.name}' for actor in actors)}.")
    return after


def _who_can_make(game: Game, change: Change) -> tuple[Actor, ...]:
    match change:
        case Play(seat) if game.players[seat].bot is not None:
            return (Actor.BOT,)
        case Play() | SetAway() | Leave(reason=LeaveReason.RESIGNED):
            return Actor.PLAYER, Actor.HOST
        case SetPaused() | Abort(EndReason.ABORTED_BY_HOST) | Leave(reason=LeaveReason.REMOVED):
            return (Actor.HOST,)
        case Timeout() | Abort() | Leave():
            return (Actor.SERVER,)
        case _:
            assert_never(change)


def _check_outcome(claimed: pb.Outcome, replayed: pb.Outcome) -> None:
    claims, facts = _flattened(claimed), _flattened(replayed)
    for name in facts | claims:
        if claims.get(name) != facts.get(name):
            claim, fact = (_shown(values[name]) if name in values else "unset" for values in (claims, facts))
            raise Discrepancy(f"outcome.{name} is {claim}, but the steps give {fact}.")


def _shown(value: object) -> str:
    if isinstance(value, list):
        return f"[{', '.join(map(_shown, value))}]"
    return quoted(value) if isinstance(value, str) else repr(value)


def _flattened(outcome: pb.Outcome) -> dict[str, object]:
    fields = MessageToDict(outcome, always_print_fields_with_no_presence=True)
    for index, standing in enumerate(fields.pop("standings")):
        fields |= {f"standings[{index}].{name}": value for name, value in standing.items()}
    return fields
