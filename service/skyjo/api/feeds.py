"""The host's two feeds, each as pages and as a stream."""

import asyncio
from collections.abc import Callable, Sequence
from contextlib import suppress

from google.protobuf.message import Message

from skyjo.api.listing import PAGE_BYTES
from skyjo.api.service import Service
from skyjo.messages import requests
from skyjo.messages.updates import Answer
from skyjo.model.credentials import Caller
from skyjo.pacing.long_answers import Step
from skyjo.pacing.pacer import batches
from skyjo.store import Feed, FeedEntry
from skyjo.v1 import game_service_pb2 as api
from skyjo.watch.watcher import Outlet

Item = api.Result | api.Turn
Page = api.ListResultsResponse | api.ListTurnsResponse

_ENTRIES_PER_READ = 200
_ENTRIES_PER_STEP = 8
_RECHECK_SECONDS = 2.0


async def list_results(service: Service, caller: Caller, request: api.ListResultsRequest) -> Answer:
    return await _list(service, caller, Feed.RESULTS, request, api.ListResultsResponse())


async def list_turns(service: Service, caller: Caller, request: api.ListTurnsRequest) -> Answer:
    return await _list(service, caller, Feed.TURNS, request, api.ListTurnsResponse())


async def watch_results(service: Service, caller: Caller, request: api.WatchResultsRequest, outlet: Outlet) -> None:
    def response(result: Item) -> Message:
        return api.WatchResultsResponse(game=result.game, cursor=result.cursor)

    await _watch(service, caller, Feed.RESULTS, request.cursor, outlet, response)


async def watch_turns(service: Service, caller: Caller, request: api.WatchTurnsRequest, outlet: Outlet) -> None:
    def response(turn: Item) -> Message:
        assert isinstance(turn, api.Turn)
        return api.WatchTurnsResponse(turn=turn)

    await _watch(service, caller, Feed.TURNS, request.cursor, outlet, response)


async def _list(
    service: Service, caller: Caller, feed: Feed, request: api.ListResultsRequest | api.ListTurnsRequest, empty: Page
) -> Answer:
    page_size = requests.read_page_size(request.page_size, default=100)
    entries, has_more = await _read_page(service, feed, request.cursor, page_size)

    async def fill(page: Page, step: Step) -> None:
        page.has_more = has_more
        for some in batches(entries, _ENTRIES_PER_STEP):
            await step()
            getattr(page, feed.value).extend(items_of(feed, some))

    is_long = len(entries) > _ENTRIES_PER_STEP
    return await service.long_answers.complete(empty, fill, caller, "", object(), is_long=is_long)


async def _read_page(service: Service, feed: Feed, cursor: str, page_size: int) -> tuple[list[FeedEntry], bool]:
    """With whether more follow."""
    page: list[FeedEntry] = []
    size = 0
    while True:
        limit = min(_ENTRIES_PER_READ, page_size + 1 - len(page))
        entries = await service.store.read_feed(feed, page[-1].cursor if page else cursor, limit)
        for entry in entries:
            if len(page) == page_size or size > PAGE_BYTES:
                return page, True
            page.append(entry)
            size += len(entry.content)
        if len(entries) < limit:
            return page, False


async def _watch(
    service: Service, caller: Caller, feed: Feed, cursor: str, outlet: Outlet, response: Callable[[Item], Message]
) -> None:
    has_changed = asyncio.Event()
    unlisten = service.store.listen(feed, has_changed.set)
    try:
        while True:
            has_changed.clear()
            entries = await service.store.read_feed(feed, cursor, _ENTRIES_PER_READ)
            await outlet.open()
            for number, some in enumerate(batches(entries, _ENTRIES_PER_STEP)):
                if number:
                    await service.pacer.step(caller)
                for item in items_of(feed, some):
                    await outlet.send(response(item))
                    cursor = item.cursor
            if len(entries) < _ENTRIES_PER_READ:
                with suppress(TimeoutError):
                    await asyncio.wait_for(has_changed.wait(), _RECHECK_SECONDS)
    finally:
        unlisten()


def items_of(feed: Feed, entries: Sequence[FeedEntry]) -> Sequence[Item]:
    """A result is stored as its summary, and a turn without its cursor."""
    if feed is Feed.TURNS:
        turns = [api.Turn.FromString(entry.content) for entry in entries]
        for turn, entry in zip(turns, entries, strict=True):
            turn.cursor = entry.cursor
        return turns
    return [api.Result(game=api.GameSummary.FromString(content), cursor=cursor) for cursor, content in entries]
