"""Lets bots think without starving the calls that share their core."""

import asyncio
import time

from skyjo.bots import choose_move
from skyjo.engine import BotLevel, Game, Move, view_of


class BotRunner:
    """One bot at a time, each followed by a rest as long as its thought: bots get half of the core at most."""

    def __init__(self) -> None:
        self._turn = asyncio.Lock()

    async def move_for(self, game: Game, seat: int, level: BotLevel) -> Move:
        async with self._turn:
            started = time.thread_time()
            move = choose_move(level, view_of(game, seat))
            await asyncio.sleep(time.thread_time() - started)
            return move
