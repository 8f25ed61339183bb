"""The checks around a copy, and its order."""

from contextlib import AsyncExitStack

from skyjo.matches.converter import CONVERTER
from skyjo.store.errors import Misconfigured, Unavailable
from skyjo.store.heartbeats import LONGEST_GAP
from skyjo.store.interface import Feed
from skyjo.tools.copy.feeds import copy_feed
from skyjo.tools.copy.games import copy_games
from skyjo.tools.copy.progress import Display
from skyjo.tools.copy.report import Report
from skyjo.tools.copy.source import Source
from skyjo.tools.copy.transfer import Role, transfer_at


async def copy_store(source_url: str, destination_url: str, namespace: str, report: Report, display: Display) -> None:
    """Copies all games and both feeds. Raises `StoreError` if it cannot begin or has to stop."""
    source = transfer_at(source_url, namespace, Role.SOURCE)
    destination = transfer_at(destination_url, namespace, Role.DESTINATION)
    async with AsyncExitStack() as stack:
        stack.push_async_callback(source.close)
        stack.push_async_callback(destination.close)
        if await source.identity() == await destination.identity():
            raise Misconfigured("The source and the destination are the same store.")
        if await source.is_in_use(LONGEST_GAP):
            raise Unavailable("The source is in use. Stop every server on it first.")
        # Its servers would see no outage, and so time out every player whose clock ran during the move.
        if await destination.is_in_use(LONGEST_GAP):
            raise Unavailable("The destination is in use. Stop every server on it until the copy has ended.")
        for store in source, destination:
            for warning in await store.open(CONVERTER):
                display.note(f"Warning: {warning}")

        before = await source.fingerprint()
        converted = Source(source, await source.is_current())
        await copy_games(converted, destination, report, display)
        for feed in Feed:
            await copy_feed(feed, converted, destination, report, display)
        if await source.fingerprint() != before:
            raise Unavailable("The source changed during the copy. Stop every server on it.")
