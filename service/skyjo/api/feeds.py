"""The host's two feeds, each as pages and as a stream."""

from collections.abc import Callable, Sequence

from google.protobuf.message import Message

from skyjo.api.listing import PAGE_BYTES
from skyjo.api.service import Service
from skyjo.messages import requests
from skyjo.model.credentials import Caller
from skyjo.pacing.long_answers import Answer, Pace
from skyjo.pacing.pacer import batches
from skyjo.store.interface import Feed, FeedEntry
from skyjo.units import SECOND
from skyjo.v1 import game_service_pb2 as api
from skyjo.watch.outlet import Outlet
from skyjo.watch.tail import Tail

Item = api.Result | api.Turn
Page = api.ListResultsResponse | api.ListTurnsResponse

_ENTRIES_PER_READ = 200
_ENTRIES_PER_SLICE = 8
_RECHECK_INTERVAL = 2 * SECOND


async def list_results(service: Service, caller: Caller, request: api.ListResultsRequest) -> Answer:
    """Gives a page of the games that have ended."""
    return await _list(service, caller, Feed.RESULTS, request, api.ListResultsResponse())


async def list_turns(service: Service, caller: Caller, request: api.ListTurnsRequest) -> Answer:
    """Gives a page of the turns that people were waited for in."""
    return await _list(service, caller, Feed.TURNS, request, api.ListTurnsResponse())


async def watch_results(service: Service, caller: Caller, request: api.WatchResultsRequest, outlet: Outlet) -> None:
    """Streams the games that have ended, from a cursor on."""

    def response(result: Item) -> Message:
        return api.WatchResultsResponse(game=result.game, cursor=result.cursor)

    await _watch(service, caller, Feed.RESULTS, request.cursor, outlet, response)


async def watch_turns(service: Service, caller: Caller, request: api.WatchTurnsRequest, outlet: Outlet) -> None:
    """Streams the turns that people were waited for in, from a cursor on."""

    def response(turn: Item) -> Message:
        assert isinstance(turn, api.Turn)
        return api.WatchTurnsResponse(turn=turn)

    await _watch(service, caller, Feed.TURNS, request.cursor, outlet, response)


async def _list(
    service: Service, caller: Caller, feed: Feed, request: api.ListResultsRequest | api.ListTurnsRequest, empty: Page
) -> Answer:
    page_size = requests.read_page_size(request.page_size, default=100)
    entries, has_more = await _read_page(service, feed, request.cursor, page_size)

    async def fill(page: Page, pace: Pace) -> None:
        page.has_more = has_more
        for some in batches(entries, _ENTRIES_PER_SLICE):
            await pace()
            getattr(page, feed.value).extend(items_of(feed, some))

    is_long = len(entries) > _ENTRIES_PER_SLICE
    return await service.long_answers.complete(empty, fill, caller, "", object(), is_long=is_long)


async def _read_page(service: Service, feed: Feed, cursor: str, page_size: int) -> tuple[list[FeedEntry], bool]:
    """Reads a page of a feed. Returns its entries, and whether more follow."""
    page: list[FeedEntry] = []
    size = 0
    while True:
        limit = min(_ENTRIES_PER_READ, page_size + 1 - len(page))
        entries = await service.store.feeds[feed].read(page[-1].cursor if page else cursor, limit)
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
    with Tail(service.store.feeds[feed]) as tail:
        while True:
            entries = await service.store.feeds[feed].read(cursor, _ENTRIES_PER_READ)
            await outlet.open()
            for number, some in enumerate(batches(entries, _ENTRIES_PER_SLICE)):
                if number:
                    await service.pacer.next_slice(caller)
                for item in items_of(feed, some):
                    await outlet.send(response(item))
                    cursor = item.cursor
            if len(entries) < _ENTRIES_PER_READ:
                await tail.wait(_RECHECK_INTERVAL)


def items_of(feed: Feed, entries: Sequence[FeedEntry]) -> Sequence[Item]:
    """A feed's entries as messages. A result is stored as its summary, and a turn without its cursor."""
    if feed is Feed.TURNS:
        turns = [api.Turn.FromString(entry.content) for entry in entries]
        for turn, entry in zip(turns, entries, strict=True):
            turn.cursor = entry.cursor
        return turns
    return [api.Result(game=api.GameSummary.FromString(content), cursor=cursor) for cursor, content in entries]
