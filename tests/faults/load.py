"""Real games, played as a careful client would, with a ledger of all that the server acknowledged."""

import asyncio
import itertools
import random
import time
from collections import Counter
from contextlib import AsyncExitStack, asynccontextmanager
from dataclasses import dataclass, field

from skyjo.v1 import event_pb2
from tests.support.api import GrpcApi, HttpApi, Refused
from tests.support.sessions import SESSION_APIS
from tests.support.waiting import WAIT_SECONDS, eventually

WORTH_RETRYING = {"STORE_UNAVAILABLE", "SHUTTING_DOWN", "STORE_FULL", "OVERLOADED", "RATE_LIMITED"}
PLAYERS = "ana", "ben"
TWO_PLAYERS = [{"player_id": player} for player in PLAYERS]
_GAME_NUMBERS = itertools.count()  # shared, so that one load can follow another on the same store


@dataclass
class Ledger:
    """What the callers of one game were told."""

    game_id: str
    tokens: dict[str, str]
    moves: list[tuple[str, list]] = field(default_factory=list)  # the mover, and the events of the answer
    streams: dict[str, list] = field(default_factory=dict)  # by viewer; "" is the public


class Load:
    """Keeps some games going, each with two watchers. Every call goes to any replica, through any of the APIs."""

    def __init__(self, apis, pause, comparable=lambda event: event):
        """`comparable` gives the part of an event on which all replicas must agree."""
        self._comparable = comparable
        self.apis = apis
        self.ledgers = []
        self.newest_game_id = ""
        self.moves = self.duplicates = self.resumes = 0
        self.refusals = Counter()  # by reason; None for a failed connection
        self.slowest_refusal = 0
        self.is_ending = False
        self._pause = pause

    async def goes_on(self, moves=60):
        """Returns when that many more moves have been acknowledged."""
        goal = self.moves + moves
        await eventually(lambda: self.moves >= goal, 2 * WAIT_SECONDS)

    async def meets(self, reason):
        before = self.refusals[reason]
        await eventually(lambda: self.refusals[reason] > before)

    async def call(self, name, **fields):
        """Sends the same request until its outcome is known."""
        give_up_at = time.monotonic() + 2 * WAIT_SECONDS
        while True:
            started = time.monotonic()
            try:
                return await getattr(random.choice(self.apis), name)(**fields)
            except Refused as refusal:
                self.slowest_refusal = max(self.slowest_refusal, time.monotonic() - started)
                assert started < give_up_at, f"{name} is still refused: {refusal}"
                await self._back_off(refusal)

    async def _back_off(self, refusal):
        # gRPC itself cancels a call that arrives just as its port closes.
        is_cut_off = refusal.reason is None and refusal.status in ("UNAVAILABLE", "CANCELLED")
        if refusal.reason not in WORTH_RETRYING and not is_cut_off:
            raise refusal
        assert refusal.reason is None or refusal.retry_delay
        self.refusals[refusal.reason] += 1
        await asyncio.sleep(0.05)

    async def keep_playing(self):
        while not self.is_ending:
            self.ledgers.append(await self.play_game())

    async def play_game(self):
        number = next(_GAME_NUMBERS)
        game_id = f"game-{number}"
        created = await self.call("CreateGame", game_id=game_id, players=TWO_PLAYERS, rules={"max_rounds": 1})
        self.newest_game_id = game_id
        ledger = Ledger(game_id, {**created.seat_tokens, "": created.spectator_token})
        async with asyncio.TaskGroup() as tasks:
            tasks.create_task(self._watch(ledger, "ana"))
            tasks.create_task(self._watch(ledger, ""))
            await self._play(ledger, created.game, random.Random(number))
        return ledger

    async def watch_bots(self):
        game_id, bots = f"game-{next(_GAME_NUMBERS)}", [seat | {"bot": "BOT_LEVEL_EASY"} for seat in TWO_PLAYERS]
        created = await self.call("CreateGame", game_id=game_id, players=bots, rules={"max_rounds": 1})
        ledger = Ledger(game_id, {"": created.spectator_token})
        await self._watch(ledger, "")
        return ledger

    async def _play(self, ledger, game, chance):
        for player, position in itertools.product(PLAYERS, (0, 1)):
            game = await self._move(ledger, player, {"reveal": position}, game)
        while not game.HasField("outcome"):
            if self.is_ending:
                await self.call("AbortGame", game_id=ledger.game_id)
                return
            player = game.current_player_id
            grid = game.players[PLAYERS.index(player)].grid
            face_down = chance.choice([position for position, slot in enumerate(grid) if slot.state == 1])
            if chance.random() < 0.5:
                game = await self._move(ledger, player, {"take_discard": face_down}, game)
            else:
                game = await self._move(ledger, player, {"draw": {}}, game)
                game = await self._move(
                    ledger, player, {chance.choice(["keep_drawn", "discard_drawn"]): face_down}, game
                )

    async def _move(self, ledger, player, move, seen):
        answer = await self.call(
            "MakeMove",
            credential=ledger.tokens[player],
            game_id=ledger.game_id,
            move=move,
            request_id=f"move-{len(ledger.moves)}",
            seen_version=seen.version,
        )
        ledger.moves.append((player, list(answer.events)))
        self.moves += 1
        self.duplicates += answer.duplicate
        await asyncio.sleep(self._pause)
        return answer.game

    async def _watch(self, ledger, viewer):
        events = ledger.streams[viewer] = []
        request = {"credential": ledger.tokens[viewer], "game_id": ledger.game_id}
        while not (events and events[-1].HasField("game_ended")):
            after = events[-1].version if events else 0
            try:
                async with random.choice(self.apis).WatchGame(**request, after_version=after) as messages:
                    async for message in messages:
                        events += message.events
                assert events[-1].HasField("game_ended"), "a stream ended with OK before its game did"
            except Refused as refusal:
                self.resumes += 1
                await self._back_off(refusal)

    async def audit(self, ledger):
        """Compares what callers were told with what is stored."""
        stored = {viewer: await self._history(ledger.game_id, token) for viewer, token in ledger.tokens.items()}
        for viewer, events in ledger.streams.items():
            assert self._same(events, stored[viewer]), f"a stream of {ledger.game_id} has a gap or a repeat"
        for player, events in ledger.moves:
            version = events[0].version
            assert self._same(events, [event for event in stored[player] if event.version == version]), (
                "a move was lost"
            )
        made = {event.version for event in stored[""] if event.actor == event_pb2.ACTOR_PLAYER}
        assert sorted(made) == [events[0].version for _, events in ledger.moves], "a move was doubled"

    def _same(self, events, others):
        return list(map(self._comparable, events)) == list(map(self._comparable, others))

    async def _history(self, game_id, token):
        page = await self.call("ListEvents", credential=token, game_id=game_id, page_size=1000)
        assert not page.has_more
        return list(page.events)

    async def audit_results(self):
        """Each game has a result, and no other than the end that its watchers saw."""
        outcomes = {ledger.game_id: ledger.streams[""][-1].game_ended.outcome for ledger in self.ledgers}
        missing = set(outcomes)
        async with asyncio.timeout(WAIT_SECONDS):
            while missing:
                try:
                    async with random.choice(self.apis).WatchResults() as results:
                        while missing:
                            game = (await anext(results)).game
                            assert game.outcome == outcomes.get(game.game_id, game.outcome), "a result has changed"
                            missing.discard(game.game_id)
                except Refused as refusal:
                    await self._back_off(refusal)


@asynccontextmanager
async def under_load(*replicas, games=8, pause=0.02, transports=(GrpcApi, HttpApi, *SESSION_APIS), **options):
    """Plays before, during and after the block, and then audits every game."""
    async with AsyncExitStack() as stack:
        apis = [await stack.enter_async_context(api(r)) for r in replicas for api in transports]
        load = Load(apis, pause, **options)
        async with asyncio.timeout(None) as deadline, asyncio.TaskGroup() as tasks:
            for _ in range(games):
                tasks.create_task(load.keep_playing())
            await load.goes_on()
            yield load
            await load.goes_on()
            load.is_ending = True
            deadline.reschedule(asyncio.get_running_loop().time() + WAIT_SECONDS)
        for ledger in load.ledgers:
            await load.audit(ledger)
        await load.audit_results()
