"""Chooses bots' moves without starving the calls that share their core."""

import asyncio
import time

from skyjo.bots import choose_move
from skyjo.engine import BotLevel, Game, Move, view_of


class BotRunner:
    """One decision at a time, each followed by a pause as long as it took, so bots get half of the core at most."""

    def __init__(self) -> None:
        self._lock = asyncio.Lock()

    async def move_for(self, game: Game, seat: int, level: BotLevel) -> Move:
        async with self._lock:
            started = time.thread_time()
            move = choose_move(level, view_of(game, seat))
            await asyncio.sleep(time.thread_time() - started)
            return move
