import asyncio

from skyjo.store.interface import Feed
from skyjo.units import MINUTE
from skyjo.watch.tail import Tail
from tests.support.local import open_store


async def test_a_reader_that_is_cancelled_just_as_the_feed_grows_still_ends():
    store = await open_store("memory://")
    with Tail(store.feeds[Feed.RESULTS]) as tail:
        for turns_between in range(4):
            reader = asyncio.create_task(tail.wait(MINUTE))
            await asyncio.sleep(0)
            await asyncio.sleep(0)
            tail.wake()
            for _ in range(turns_between):
                await asyncio.sleep(0)
            was_running = reader.cancel()
            await asyncio.wait([reader])
            assert reader.cancelled() == was_running
    await store.close()
