"""How every reader of a feed waits at its end for more."""

import asyncio
from typing import Self

from skyjo import timing
from skyjo.store.interface import FeedStore


class Tail:
    """Listens to a feed within `with`. Read the feed, `wait`, and read again."""

    def __init__(self, feed: FeedStore) -> None:
        self._feed = feed
        self._has_news = asyncio.Event()

    def __enter__(self) -> Self:
        self._unlisten = self._feed.listen(self.wake)
        return self

    def __exit__(self, *_: object) -> None:
        self._unlisten()

    def wake(self) -> None:
        """Ends the wait that is going on, or else the next one."""
        self._has_news.set()

    async def wait(self, at_most: float) -> None:
        """Waits until the feed may have grown since the last wait. Wake-ups can be lost, so there is a limit."""
        await timing.wait_at_most(at_most, self._has_news.wait())
        self._has_news.clear()
