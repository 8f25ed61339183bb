"""The calls that only look."""

from skyjo.games.credentials import Caller, viewing_seat
from skyjo.games.errors import Reason, Refusal, version_ahead
from skyjo.games.service import Service
from skyjo.games.text import draw_table
from skyjo.games.wire import requests
from skyjo.games.wire.events import add_events
from skyjo.games.wire.records import record_without_steps, step_message
from skyjo.games.wire.summaries import summary_message
from skyjo.games.wire.views import fill_view
from skyjo.v1 import game_service_pb2 as api

# A long record is read in pieces, so that other calls get their turn between them.
_STEPS_AT_ONCE = 250


async def get_game(service: Service, caller: Caller, request: api.GetGameRequest) -> api.GetGameResponse:
    requests.check_game_and_player(request.game_id, request.player_id)
    match, _, now, _ = await service.matches.load(caller, request.game_id)
    response = api.GetGameResponse(summary=summary_message(match) if caller.token is None else None)
    fill_view(response.game, match, viewing_seat(caller, match, request.player_id), now)
    if request.include_text:
        response.text.extend(draw_table(response.game))
    return response


async def list_events(service: Service, caller: Caller, request: api.ListEventsRequest) -> api.ListEventsResponse:
    requests.check_game_and_player(request.game_id, request.player_id)
    requests.check_not_negative("after_version", request.after_version)
    page_size = requests.read_page_size(request.page_size, default=200)
    match = (await service.matches.load(caller, request.game_id)).match
    viewer = viewing_seat(caller, match, request.player_id)
    if request.after_version > match.game.version:
        raise version_ahead("after_version", request.after_version, match.game.version)
    through = min(request.after_version + page_size, match.game.version)
    entries = await service.matches.history(caller, match, request.after_version, through)
    response = api.ListEventsResponse(has_more=through < match.game.version)
    add_events(response.events, entries, match.game.players, viewer)
    return response


async def get_record(service: Service, caller: Caller, request: api.GetRecordRequest) -> api.GetRecordResponse:
    requests.check_game_id(request.game_id)
    match = (await service.matches.load(caller, request.game_id)).match
    game = match.game
    if game.outcome is None:
        raise Refusal(Reason.GAME_NOT_OVER, "The record holds the seed, so it must wait for the end. Use ListEvents.")
    response = api.GetRecordResponse(record=record_without_steps(match, game.outcome))
    for after in range(1, game.version, _STEPS_AT_ONCE):
        entries = await service.matches.history(caller, match, after, min(after + _STEPS_AT_ONCE, game.version))
        response.record.steps.extend(step_message(entry, game.players) for entry in entries)
    return response
