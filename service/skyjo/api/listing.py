"""The host's list of the games in progress: all, or one person's."""

import asyncio
from collections.abc import Sequence
from contextlib import suppress

from skyjo.api.service import Service
from skyjo.messages import requests
from skyjo.messages.summaries import summary_message
from skyjo.model.credentials import Caller
from skyjo.model.match import person_tag
from skyjo.model.refusals import Refusal
from skyjo.pacing.long_answers import Answer, Pace
from skyjo.pacing.pacer import batches
from skyjo.v1 import game_service_pb2 as api

# A page ends with the game that takes it past this. gRPC clients take 4 MiB unless they are told otherwise.
PAGE_BYTES = 2 << 20
_GAMES_PER_SLICE = 8
_GAMES_PER_ROUND_TRIP = 256


async def list_games(service: Service, caller: Caller, request: api.ListGamesRequest) -> Answer:
    """Gives a page of the games in progress."""
    page_size = requests.read_page_size(request.page_size, default=100)
    if request.player_id:
        found = await service.store.games.list_tagged(person_tag(request.player_id), request.page_token, page_size + 1)
    else:
        found = await service.store.games.list_unretired(request.page_token, page_size + 1)
    page = found[:page_size]

    async def fill(response: api.ListGamesResponse, pace: Pace) -> None:
        size = 0
        for some in batches(page, _GAMES_PER_ROUND_TRIP):
            reads = [
                _summaries(service, caller, ids, request.player_id, pace) for ids in batches(some, _GAMES_PER_SLICE)
            ]
            for summaries in await asyncio.gather(*reads):
                await pace()
                for summary in summaries:
                    response.games.append(summary)
                    if (size := size + summary.ByteSize()) > PAGE_BYTES and summary.game_id != found[-1]:
                        response.next_page_token = summary.game_id
                        return
        response.next_page_token = page[-1] if len(found) > page_size else ""

    key = object()  # The games go on changing, so no other call can share this page.
    return await service.long_answers.complete(
        api.ListGamesResponse(), fill, caller, "", key, is_long=len(page) > _GAMES_PER_SLICE
    )


async def _summaries(
    service: Service, caller: Caller, game_ids: Sequence[str], player_id: str, pace: Pace
) -> list[api.GameSummary]:
    await pace()
    loads = await asyncio.gather(*map(service.store.games.load, game_ids))
    await pace()
    summaries = []
    for game_id, loaded in zip(game_ids, loads, strict=True):
        with suppress(Refusal):  # The page goes on without a game that was just deleted, or is unreadable.
            match = (await service.matches.open(caller, game_id, loaded)).match
            has_seat = not player_id or any(each.id == player_id and each.is_person for each in match.game.players)
            if has_seat and not match.game.is_over:
                summaries.append(summary_message(match))
    return summaries
