"""Whether Redis is fit for use: its version, its settings, and the commands that it has and allows."""

import asyncio
import time
from contextlib import suppress

from skyjo.store.base import Misconfigured, Unavailable, Unsupported
from skyjo.store.redis import scripts
from skyjo.store.redis.durability import Primary
from skyjo.store.redis.keys import Keys
from skyjo.store.redis.router import Router

_INFO_SECONDS = 2.0
_LATE_WATCHERS = "watchers hear of other replicas' changes up to 5 s late"
# The commands that games can be played without, and what is lost.
_OPTIONAL = {
    "ASKING": "calls can fail while their slot is being moved",
    "PING": _LATE_WATCHERS,
    "PUBLISH": _LATE_WATCHERS,
    "SUBSCRIBE": _LATE_WATCHERS,
    "UNLINK": "deleting a long game holds Redis up for longer",
    "UNSUBSCRIBE": _LATE_WATCHERS,
    "XDEL": "old results and turns are not removed",
    "XINFO": "reading results and turns can fail",
    "XRANGE": "results and turns cannot be read, and old ones are not removed",
}
_WAIT_ADVICE = " A change waits for a Redis replica with WAIT. To do without that, set SKYJO_DURABILITY=store."


class Health:
    def __init__(self, router: Router, keys: Keys) -> None:
        self._router = router
        self._keys = keys
        self._next_info_at = 0.0

    async def inspect(self) -> list[Primary]:
        """Asks each primary what it is. Raises `Misconfigured` for one that this server cannot use at all."""
        primaries = await self._ask_primaries()
        for info in (primary.info for primary in primaries):
            if int(info.get("redis_version", "7").partition(".")[0]) < 7:
                raise Misconfigured(f"Redis 7 or later is needed, and this is {info['redis_version']}.")
            if info.get("cluster_enabled") == "1" and not self._router.is_cluster:
                raise Misconfigured("This Redis is part of a cluster: use a redis+cluster:// URL.")
        return primaries

    async def check(self, *, in_depth: bool = False) -> list[str]:
        """Returns warnings, and raises while changes cannot be made, or not safely."""
        router, slots = self._router, list(self._one_key_per_node())
        primaries = [router.primary_of(slot) for slot in slots]
        if time.monotonic() >= self._next_info_at or any(map(_is_amiss, primaries)):
            await self._ask_primaries()
        lacking = await self._check_commands()
        for slot, primary in zip(slots, primaries, strict=True):
            if primary.verdict.refusal:
                raise Misconfigured(primary.verdict.refusal)
            if missing := primary.missing_replicas():
                raise Unavailable(missing)
            if in_depth and primary.verdict.replicas:  # A proxy can refuse a command that the Redis behind it has.
                await self._try_waiting(slot)
        warnings = [primary.verdict.warning for primary in primaries if primary.verdict.warning]
        warnings += [f"Redis lacks {command} or forbids it, so {_OPTIONAL[command]}." for command in lacking]
        return list(dict.fromkeys(warnings))

    def _one_key_per_node(self) -> dict[int, str]:
        """By slot."""
        keys = [(feed.slot, feed.stream) for feed in self._keys.feeds.values()]
        keys += [(partition.slot, partition.schedule) for partition in self._keys.partitions]
        return dict({self._router.topology.node_for(slot): (slot, key) for slot, key in keys}.values())

    async def _ask_primaries(self) -> list[Primary]:
        async def ask(slot: int) -> Primary:
            primary, report = self._router.primary_of(slot), b""
            with suppress(Misconfigured, Unsupported):  # If more than INFO is at fault, the next command says so.
                report = await self._router.command(slot, "INFO")
            primary.learn(report)
            return primary

        self._next_info_at = time.monotonic() + _INFO_SECONDS
        return await asyncio.gather(*map(ask, self._one_key_per_node()))

    async def _try_waiting(self, slot: int) -> None:
        try:
            await self._router.command(slot, "WAIT", 0, 1)
        except (Misconfigured, Unsupported) as error:
            self._router.why_no_changes = f"{str(error).rstrip('.')}.{_WAIT_ADVICE}"
            raise type(error)(self._router.why_no_changes) from None

    async def _check_commands(self) -> list[str]:
        """Returns the optional commands that cannot be used. Without any other, it stops changes and raises."""
        router, checks = self._router, []
        for slot, key in self._one_key_per_node().items():
            needs = ["WAIT"] * bool(router.primary_of(slot).verdict.replicas) + ["ASKING"] * router.is_cluster
            checks.append(router.run(scripts.CHECK_COMMANDS, slot, (key,), *scripts.SERVERS_COMMANDS, *needs))
        forbidden, missing = (
            list(dict.fromkeys(name.decode() for names in of_each_node for name in names))
            for of_each_node in zip(*await asyncio.gather(*checks), strict=True)
        )
        if set(forbidden) - _OPTIONAL.keys():
            router.why_no_changes = (
                f"The Redis user may not run {', '.join(forbidden)} on this namespace: widen its ACL."
            )
            raise Misconfigured(router.why_no_changes)
        if set(missing) - _OPTIONAL.keys():
            advice = _WAIT_ADVICE if "WAIT" in missing else ""
            router.why_no_changes = f"Redis lacks {', '.join(missing)}, so games can be read but not changed.{advice}"
            raise Unsupported(router.why_no_changes)
        router.why_no_changes = ""
        return forbidden + missing


def _is_amiss(primary: Primary) -> bool:
    return bool(primary.verdict.refusal or primary.missing_replicas())
