"""The calls that only look."""

from skyjo.games.access import Grant
from skyjo.games.errors import Reason, Refusal, version_ahead
from skyjo.games.service import Service
from skyjo.games.text import draw_table
from skyjo.games.wire import requests
from skyjo.games.wire.events import add_events
from skyjo.games.wire.records import record_without_steps
from skyjo.games.wire.steps import step_message
from skyjo.games.wire.summaries import summary_message
from skyjo.games.wire.values import presence_message
from skyjo.games.wire.views import fill_view
from skyjo.v1 import game_service_pb2 as api

# A long record is read in pieces, so that other calls get their turn between them.
_STEPS_AT_ONCE = 250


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


async def list_events(service: Service, grant: Grant, request: api.ListEventsRequest) -> api.ListEventsResponse:
    match, page_size = grant.snapshot.match, requests.read_page_size(request.page_size, default=200)
    if request.after_version > match.game.version:
        raise version_ahead("after_version", request.after_version, match.game.version)
    through = min(request.after_version + page_size, match.game.version)
    entries = await service.matches.history(grant.caller, match, request.after_version, through)
    response = api.ListEventsResponse(has_more=through < match.game.version)
    add_events(response.events, entries, match.game.players, grant.viewer)
    return response


async def get_record(service: Service, grant: Grant, request: api.GetRecordRequest) -> api.GetRecordResponse:
    match = grant.snapshot.match
    game = match.game
    if game.outcome is None:
        raise Refusal(Reason.GAME_NOT_OVER, "The record holds the seed, so it must wait for the end. Use ListEvents.")
    response = api.GetRecordResponse(record=record_without_steps(match, game.outcome))
    for after in range(1, game.version, _STEPS_AT_ONCE):
        entries = await service.matches.history(grant.caller, match, after, min(after + _STEPS_AT_ONCE, game.version))
        response.record.steps.extend(step_message(entry, game.players) for entry in entries)
    return response
