"""Whether Redis is fit for use: its version, its settings, and the commands that it has and allows."""

import asyncio
import re

from skyjo.store.base import Misconfigured, StoreError, Unavailable, Unsupported
from skyjo.store.redis import scripts
from skyjo.store.redis.keys import Keys
from skyjo.store.redis.router import Router

_LATE_WATCHERS = "watchers hear of other replicas' changes up to 5 s late"
# The commands that games can be played without, and what is lost.
_OPTIONAL = {
    "ASKING": "calls can fail while their slot is being moved",
    "INFO": "its version and its eviction policy are not checked",
    "PING": _LATE_WATCHERS,
    "PUBLISH": _LATE_WATCHERS,
    "SUBSCRIBE": _LATE_WATCHERS,
    "UNLINK": "deleting a long game holds Redis up for longer",
    "UNSUBSCRIBE": _LATE_WATCHERS,
    "XDEL": "old results and turns are not removed",
    "XINFO": "reading results and turns can fail",
    "XRANGE": "results and turns cannot be read, and old ones are not removed",
}


class Health:
    def __init__(self, router: Router, keys: Keys) -> None:
        self._router = router
        self._keys = keys
        self._fault = ""  # what the last inspection found

    async def inspect(self) -> list[str]:
        """Returns warnings. After a failure, `ping` fails too until an inspection passes."""
        try:
            await self._router.open()
            slots = [slot for slot, _ in self._one_key_per_node()]
            reports = await asyncio.gather(*map(self._check_info, slots))
            lacking = await self._check_commands()
            if self._router.wait_for_replica:  # a proxy can refuse a command that the Redis behind it has
                await asyncio.gather(*(self._router.command(slot, "WAIT", 0, 1) for slot in slots))
        except StoreError as error:
            self._fault = str(error)
            raise
        self._fault = ""
        return list(dict.fromkeys([*(warning for warnings in reports for warning in warnings), *map(_lacks, lacking)]))

    async def ping(self) -> None:
        if self._fault:
            raise Unavailable(self._fault)
        await self._check_commands()

    def _one_key_per_node(self) -> list[tuple[int, str]]:
        keys = [(feed.slot, feed.stream) for feed in self._keys.feeds.values()]
        keys += [(partition.slot, partition.due) for partition in self._keys.partitions]
        return list({self._router.topology.node_for(slot): (slot, key) for slot, key in keys}.values())

    async def _check_info(self, slot: int) -> list[str]:
        try:  # managed Redis may forbid CONFIG, so this asks INFO
            report = (await self._router.command(slot, "INFO")).decode(errors="replace")
        except (Misconfigured, Unsupported):  # if more than INFO is at fault, the next check says so
            return [_lacks("INFO")]
        info = dict(re.findall(r"^(\w+):(.*?)\r?$", report, re.MULTILINE))
        if int(info.get("redis_version", "7").partition(".")[0]) < 7:
            raise Misconfigured(f"Redis 7 or later is needed, and this is {info['redis_version']}.")
        if info.get("cluster_enabled") == "1" and not self._router.is_cluster:
            raise Misconfigured("This Redis is part of a cluster: use a redis+cluster:// URL.")
        warnings = []
        if (policy := info.get("maxmemory_policy", "noeviction")) != "noeviction":
            warnings.append(f"Redis's maxmemory-policy is {policy}. Eviction tears games apart: set it to noeviction.")
        if self._router.wait_for_replica and info.get("connected_slaves") == "0":
            warnings.append("Redis has no replica. With SKYJO_DURABILITY=replica, changes fail until it has one.")
        return warnings

    async def _check_commands(self) -> list[str]:
        """Returns the optional commands that cannot be used. Without any other, it stops changes and raises."""
        router = self._router
        needs = int(router.wait_for_replica), router.url.mode
        checks = (router.run(scripts.CHECK_COMMANDS, slot, (key,), *needs) for slot, key in self._one_key_per_node())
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
            advice = " Only SKYJO_DURABILITY=replica needs WAIT." if "WAIT" in missing else ""
            router.why_no_changes = f"Redis lacks {', '.join(missing)}, so games can be read but not changed.{advice}"
            raise Unsupported(router.why_no_changes)
        router.why_no_changes = ""
        return forbidden + missing


def _lacks(command: str) -> str:
    return f"Redis lacks {command} or forbids it, so {_OPTIONAL[command]}."
