"""One game of a load test, from its deal to the check of its record."""

import asyncio
from collections import Counter
from collections.abc import Mapping
from contextlib import suppress
from time import monotonic

from skyjo.tools.load.client import TIMEOUT, Failure, Step, View, bad_answer
from skyjo.tools.load.deployment import Deployment
from skyjo.tools.load.player import OVER, Choose
from skyjo.tools.load.tally import Fault
from skyjo.tools.load.watcher import Watcher


class Game:
    """Plays every seat of one game, and remembers each acknowledged move to compare with the server's record."""

    view: View

    def __init__(self, deployment: Deployment, game_id: str, number: int, choose: Choose) -> None:
        self.id = game_id
        self.is_playable = False
        self.needs_check = False
        self.watchers: list[Watcher] = []
        self._deployment = deployment
        self._choose = choose
        # The seats of one game call different targets, as players behind a load balancer do.
        self._target = number
        self._targets = {f"player-{seat + 1}": number + seat for seat in range(deployment.plan.seats)}
        self._tokens: Mapping[str, str] = {}
        self._acknowledged: list[Step] = []
        self._in_doubt: Step | None = None  # a move whose call failed, and which may have been stored
        self._given_up_for: Fault | None = None
        self._due_at: dict[int, float] = {}  # when the move that makes each version was due

    async def deal(self) -> None:
        """Creates the game on the server, and waits for its watchers to start. Raises `Failure`."""
        deployment, plan, players = self._deployment, self._deployment.plan, list(self._targets)
        created = await deployment.call(self._target, lambda client: client.create(self.id, players, plan.target_score))
        self.view, self._tokens = created.game, dict(created.seat_tokens)
        if self._tokens.keys() != set(players):
            raise bad_answer()
        self.is_playable = self.needs_check = True
        for seat in range(plan.watchers):
            token = self._tokens[players[seat]] if seat < plan.seats else created.spectator_token
            self.watchers.append(Watcher(deployment, self.id, token, self._target + seat, self._due_at))
        with suppress(TimeoutError):
            async with asyncio.timeout(plan.timeout_seconds):
                for watcher in self.watchers:
                    await watcher.has_started.wait()

    async def move(self, due: float) -> None:
        """Makes the next move, and times it from when it was `due`. A fault is tallied, and ends the game's play."""
        deployment, seen = self._deployment, self.view.version
        try:
            player_id, move = step = self._choose(self.view)
            token, request_id = self._tokens[player_id], f"{self.id}-{seen}"
        except (StopIteration, LookupError):  # the view does not follow from the moves made
            return self._give_up(Fault.WRONG_ANSWERS)
        self._due_at[seen + 1] = due
        try:
            answer = await deployment.call(
                self._targets[player_id], lambda client: client.move(self.id, token, move, request_id, seen)
            )
        except Failure:
            self._in_doubt = step
            return self._give_up(Fault.FAILED_MOVES)
        deployment.tally.latency.record(monotonic() - due)
        self._acknowledged.append(step)
        self.view = answer.game
        self.is_playable = self.view.phase not in OVER
        if self.view.version != seen + 1:  # nobody else changes this game, unless a bank runs out
            self._give_up(Fault.WRONG_ANSWERS)
        return None

    async def check_and_delete(self) -> None:
        """Checks the game and deletes it. After a `Failure` it can be called again."""
        self.is_playable = False
        if self.needs_check:
            await self._check()
        self._deployment.leave(self.id)
        await self._deployment.call(self._target, lambda client: client.delete(self.id))

    def _give_up(self, fault: Fault) -> None:
        self._deployment.tally.faults[fault] += 1
        self.is_playable, self._given_up_for = False, fault

    async def _check(self) -> None:
        recorded = await self._recorded_moves()
        if self.watchers:
            await asyncio.wait(
                [watcher.task for watcher in self.watchers], timeout=self._deployment.plan.timeout_seconds
            )
        for watcher in self.watchers:
            watcher.stop()
        faults, moves = self._deployment.tally.faults, [step for step in recorded if step.move != TIMEOUT]
        faults.update(compare(self._acknowledged, self._in_doubt, moves))
        if self._given_up_for and moves != recorded:
            # Only the record shows that a clock had moved first, and so that the server's answer was right.
            faults.update({self._given_up_for: -1, Fault.TIMED_OUT_GAMES: 1})
        self._deployment.tally.games += 1
        self.needs_check = False

    async def _recorded_moves(self) -> list[Step]:
        """Aborts a running game first, because only a game that is over has a record."""
        try:
            if self.view.phase not in OVER:
                await self._abort()
            return await self._deployment.call(self._target, lambda client: client.recorded_moves(self.id))
        except Failure as failure:
            if failure.reason == "GAME_NOT_FOUND":
                return []
            raise

    async def _abort(self) -> None:
        try:
            await self._deployment.call(self._target, lambda client: client.abort(self.id))
        except Failure as failure:
            if failure.reason != "GAME_OVER":  # the move in doubt may have ended the game
                raise


def compare(acknowledged: list[Step], in_doubt: Step | None, recorded: list[Step]) -> Counter[Fault]:
    """Returns the faults that show between the acknowledged moves and the record.

    A move whose answer never came may be in the record or not.
    """
    if recorded in (acknowledged, [*acknowledged, in_doubt]):
        return Counter()
    lost = (Counter(acknowledged) - Counter(recorded)).total()
    doubled = (Counter(recorded) - Counter([*acknowledged, in_doubt] if in_doubt else acknowledged)).total()
    # If nothing was lost or doubled, the moves are in the wrong order.
    return +Counter({Fault.LOST_MOVES: lost, Fault.DOUBLED_MOVES: doubled}) or Counter([Fault.WRONG_ANSWERS])
