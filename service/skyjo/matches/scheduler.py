"""Does what is due. The process that commits sets a timer; every process sweeps up what timers have missed."""

import asyncio
import contextlib
import itertools
import logging
import time

from skyjo.bots import choose_move
from skyjo.engine import Abort, Change, EndReason, Leave, LeaveReason, Play, Timeout, view_of
from skyjo.matches import outages
from skyjo.matches.publishing import publish_result
from skyjo.matches.repository import Committed, Matches, MatchSnapshot
from skyjo.model.credentials import BOT, SERVER, Caller
from skyjo.model.duties import Due, Duty, next_due
from skyjo.model.match import Match
from skyjo.model.refusals import Reason, as_refusal
from skyjo.pacing.pacer import Pacer
from skyjo.store import Loaded, StoreError
from skyjo.telemetry import metrics

log = logging.getLogger(__name__)

SWEEP_SECONDS = 0.2
CLEANUP_SECONDS = 1.0
CLAIM_LIMIT = 1024
BOT_MOVES_WITHOUT_PAUSE = 16
# In milliseconds.
TIMER_HORIZON = 120_000  # what is due later is left to the sweep
TIMERS_HEAD_START = 300  # the sweep takes only what is overdue by this much
LEASE = 200  # keeps other replicas off a claimed game; if two do the same duty, the stamp lets only one commit
BACK_OFF = 30_000

_BOTS_ALONE = object()  # all games without a person are one owner to the pacer, so that those with one go first


class Scheduler:
    def __init__(self, matches: Matches, pacer: Pacer, finished_ttl: int) -> None:
        self._matches = matches
        self._store = matches.store
        self._finished_ttl = finished_ttl
        self._pacer = pacer
        self._timers: dict[str, asyncio.TimerHandle] = {}
        self._workers: dict[str, asyncio.Task[None]] = {}
        self._queued: set[str] = set()
        self._bots_alone: set[str] = set()  # being played here, however long each waits for its next move
        # So that many duties at once delay no call. Bots' moves need no slot, since the pacer holds them back.
        self._load_slots = asyncio.Semaphore(128)
        self._duty_slots = asyncio.Semaphore(32)
        self._loops: list[asyncio.Task[None]] = []

    def start(self) -> None:
        loops = self._sweep(), outages.send_heartbeats(self._store), self._remove_expired()
        self._loops = [asyncio.create_task(loop) for loop in loops]

    async def stop(self) -> None:
        tasks = [*self._workers.values(), *self._loops]
        self._loops = []
        for pending in [*tasks, *self._timers.values()]:
            pending.cancel()  # type: ignore[attr-defined]
        await asyncio.gather(*tasks, return_exceptions=True)

    def on_commit(self, commit: Committed) -> None:
        if commit.entry or commit.due.duty is not Duty.RESULT:  # a token's replacement does not end a game again
            self._set_timer(commit.snapshot.match.id, commit.due.at - commit.snapshot.now)

    def on_uncertain_commit(self, game_id: str) -> None:
        """If it was stored, so was its due time, and the sweep finds that."""

    def cancel_timer(self, game_id: str) -> None:
        if timer := self._timers.pop(game_id, None):
            timer.cancel()

    def _set_timer(self, game_id: str, delay: int) -> None:
        self.cancel_timer(game_id)
        if delay <= TIMER_HORIZON and self._loops:
            seconds = (delay + 1) / 1000 if delay > 0 else 0  # 1 ms more, since a timer can fire that much early
            self._timers[game_id] = asyncio.get_running_loop().call_later(seconds, self._enqueue, game_id)

    async def _sweep(self) -> None:
        while True:
            try:
                with contextlib.suppress(StoreError):  # one shard that is down must not stop the sweep of the others
                    await self._store.renew_claims([*self._bots_alone], LEASE)
                if not (self._load_slots.locked() or self._duty_slots.locked()):
                    for game_id in await self._store.claim_due(TIMERS_HEAD_START, LEASE, CLAIM_LIMIT):
                        if game_id not in self._workers:
                            self._enqueue(game_id)
            except Exception as error:
                metrics.DUE_FAILURES.labels(as_refusal(error).reason.name).inc()
            await asyncio.sleep(SWEEP_SECONDS)

    async def _remove_expired(self) -> None:
        """Runs beside the sweep, so that a backlog of old games delays no clock."""
        while True:
            try:
                await self._store.remove_expired(self._finished_ttl)
            except Exception as error:
                metrics.DUE_FAILURES.labels(as_refusal(error).reason.name).inc()
            await asyncio.sleep(CLEANUP_SECONDS)

    def _enqueue(self, game_id: str) -> None:
        self.cancel_timer(game_id)
        self._queued.add(game_id)
        if game_id not in self._workers:
            self._workers[game_id] = asyncio.create_task(self._work_on(game_id))

    async def _work_on(self, game_id: str) -> None:
        try:
            while game_id in self._queued:
                self._queued.remove(game_id)
                loaded = None
                try:
                    async with self._load_slots:
                        loaded = await self._store.load(game_id)
                    await self._do_next_duty(game_id, loaded)
                except Exception as error:
                    await self._back_off(game_id, loaded, error)
        finally:
            del self._workers[game_id]

    async def _do_next_duty(self, game_id: str, loaded: Loaded) -> None:
        if loaded.snapshot is None:
            await self._store.retire(game_id, b"", None, 0)  # in case eviction took the game and left its due time
            return
        snapshot = await self._matches.open(SERVER, game_id, loaded)
        due = next_due(snapshot.match, self._matches.idle_ttl)
        if due.at > snapshot.now:
            # Only the store's clock counts: this process's may be fast, and must not cut a turn short.
            self._set_timer(game_id, due.at - snapshot.now)
            await self._store.postpone(game_id, snapshot.stamp, due.at)
        elif due.duty is Duty.BOT_MOVE:
            await self._play_bots(snapshot, due)
        else:
            async with self._duty_slots:
                if done := await self._do(snapshot, due):
                    _count_as_done(due, done)

    async def _play_bots(self, snapshot: MatchSnapshot, due: Due) -> None:
        """Goes on from each of its commits while a bot is due, so that a move is one round trip."""
        game_id, loaded_now, loaded_at = snapshot.match.id, snapshot.now, time.monotonic()
        has_person = any(player.is_person for player in snapshot.match.game.players)
        if not has_person:
            self._bots_alone.add(game_id)
        try:
            for moves in itertools.count(1):
                await self._pacer.step(game_id if has_person else _BOTS_ALONE)
                game = snapshot.match.game
                level = game.players[due.seat].bot
                assert level is not None
                play = Play(due.seat, choose_move(level, view_of(game, due.seat)))
                sent_at = time.monotonic()
                now = loaded_now + int((sent_at - loaded_at) * 1000)  # the wait comes out of nobody's turn
                if (done := await self._change(BOT, snapshot._replace(now=now), play)) is None:
                    return
                _count_as_done(due, done)
                snapshot, due = done, next_due(done.match, self._matches.idle_ttl)
                if due.duty is not Duty.BOT_MOVE or due.at > snapshot.now:
                    return
                if moves % BOT_MOVES_WITHOUT_PAUSE == 0:  # a caller needs two round trips, and would lose every race
                    await asyncio.sleep(2 * (time.monotonic() - sent_at))
        finally:
            self._bots_alone.discard(game_id)

    async def _do(self, snapshot: MatchSnapshot, due: Due) -> MatchSnapshot | None:
        """Returns the game as it was when the duty was done, or None if it went on without that."""
        assert due.duty is not Duty.BOT_MOVE
        match due.duty:
            case Duty.TURN_NOTICE:
                return await self._change(SERVER, snapshot, snapshot.match)  # every commit publishes those that are due
            case Duty.TIMEOUT:
                return await self._strike(snapshot, Timeout(due.seat))
            case Duty.NO_SHOW_ABORT:
                return await self._strike(snapshot, Abort(EndReason.NO_SHOW))
            case Duty.AWAY_LEAVE:
                return await self._strike(snapshot, Leave(due.seat, LeaveReason.AWAY))
            case Duty.IDLE_ABORT:
                return await self._change(SERVER, snapshot, Abort(EndReason.IDLE))
            case Duty.LENGTH_ABORT:
                return await self._change(SERVER, snapshot, Abort(EndReason.MOVE_LIMIT))
            case Duty.RESULT:
                is_published = await publish_result(self._store, snapshot.match, snapshot.stamp, self._finished_ttl)
                return snapshot if is_published else None

    async def _strike(self, seen: MatchSnapshot, change: Change) -> MatchSnapshot | None:
        """Makes the change of a clock that has run out, unless an outage is to blame."""
        outage_end = await outages.last_end(self._store, seen.match)
        # Read anew, since a clock that starts now must not start before the outage's end.
        seen = seen._replace(now=(await self._matches.load(SERVER, seen.match.id)).now)
        if (restarted := outages.with_clocks_restarted(seen.match, outage_end, seen.now)) is None:
            return await self._change(SERVER, seen, change)
        if await self._change(SERVER, seen, restarted):
            metrics.CLOCKS_RESTARTED.inc()
        return None

    async def _change(self, caller: Caller, seen: MatchSnapshot, change: Change | Match) -> MatchSnapshot | None:
        """Makes the change only if the game is still as seen. If not, the other commit has set the next timer."""
        is_as_seen = True

        def decide(current: MatchSnapshot) -> Change | Match | None:
            nonlocal is_as_seen
            is_as_seen = current is seen
            return change if is_as_seen else None

        after, _ = await self._matches.change(caller, seen, decide)
        return after if is_as_seen else None

    async def _back_off(self, game_id: str, loaded: Loaded | None, error: Exception) -> None:
        refusal = as_refusal(error)
        if refusal.reason is Reason.GAME_NOT_FOUND:
            return
        metrics.DUE_FAILURES.labels(refusal.reason.name).inc()
        # If the store failed, the sweep tries again. A game that fails is postponed, so that it holds up no other.
        if loaded is not None and refusal.retry_after is None:
            fields = {"game_id": game_id, "reason": refusal.reason.name, "cause": refusal.message}
            log.warning("A game cannot go on", extra={"fields": fields})
            with contextlib.suppress(StoreError):
                await self._store.postpone(game_id, loaded.stamp, loaded.now + BACK_OFF)


def _count_as_done(due: Due, done: MatchSnapshot) -> None:
    metrics.DUE_LATE_SECONDS.labels(due.duty).observe((done.now - due.at) / 1000)
