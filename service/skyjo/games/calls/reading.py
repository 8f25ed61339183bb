"""The calls that only look."""

from collections.abc import Sequence
from functools import partial

from skyjo.games.access import Grant
from skyjo.games.errors import Reason, Refusal, version_ahead
from skyjo.games.history import VERSIONS_PER_STEP, read_in_steps
from skyjo.games.long_answers import Step
from skyjo.games.match import Entry
from skyjo.games.service import Service
from skyjo.games.text import draw_table
from skyjo.games.wire import requests
from skyjo.games.wire.events import add_events
from skyjo.games.wire.records import record_without_steps
from skyjo.games.wire.steps import step_message
from skyjo.games.wire.summaries import summary_message
from skyjo.games.wire.updates import Answer
from skyjo.games.wire.values import presence_message
from skyjo.games.wire.views import fill_view
from skyjo.v1 import game_service_pb2 as api


async def get_game(service: Service, grant: Grant, request: api.GetGameRequest) -> api.GetGameResponse:
    match = grant.snapshot.match
    response = api.GetGameResponse(
        summary=summary_message(match) if grant.caller.token is None else None,
        presence=presence_message(await service.presence.connected(match), match.game.players),
    )
    fill_view(response.game, match, grant.viewer, grant.snapshot.now)
    if request.include_text:
        response.text.extend(draw_table(response.game, response.presence if match.game.rules.presence else None))
    return response


def versions_listed(grant: Grant, request: api.ListEventsRequest) -> range:
    through = request.after_version + requests.read_page_size(request.page_size, default=200)
    return range(request.after_version + 1, min(through, grant.snapshot.match.game.version) + 1)


async def list_events(service: Service, grant: Grant, request: api.ListEventsRequest) -> Answer:
    match, versions = grant.snapshot.match, versions_listed(grant, request)
    if request.after_version > match.game.version:
        raise version_ahead("after_version", request.after_version, match.game.version)

    async def fill(response: api.ListEventsResponse, step: Step) -> None:
        take = partial(add_events, response.events, players=match.game.players, viewer=grant.viewer)
        await read_in_steps(service.matches, grant.caller, match, versions, step, take)

    own = api.ListEventsResponse(has_more=versions.stop <= match.game.version)
    key = grant.snapshot.stamp, grant.viewer, versions
    return await service.long_answers.complete(
        own, fill, grant.caller, match.id, key, is_long=len(versions) > VERSIONS_PER_STEP
    )


def versions_recorded(grant: Grant, request: api.GetRecordRequest) -> range:
    """The first deal is no step."""
    game = grant.snapshot.match.game
    return range(2, game.version + 1 if game.is_over else 2)


async def get_record(service: Service, grant: Grant, request: api.GetRecordRequest) -> Answer:
    match, versions = grant.snapshot.match, versions_recorded(grant, request)
    if (outcome := match.game.outcome) is None:
        raise Refusal(Reason.GAME_NOT_OVER, "The record holds the seed, so it must wait for the end. Use ListEvents.")

    async def fill(response: api.GetRecordResponse, step: Step) -> None:
        def take(entries: Sequence[Entry]) -> None:
            response.record.steps.extend(step_message(entry, match.game.players) for entry in entries)

        response.record.CopyFrom(record_without_steps(match, outcome))
        await read_in_steps(service.matches, grant.caller, match, versions, step, take)

    return await service.long_answers.complete(
        api.GetRecordResponse(),
        fill,
        grant.caller,
        match.id,
        grant.snapshot.stamp,
        is_long=len(versions) > VERSIONS_PER_STEP,
    )
