"""Which Redis server holds which hash slot."""

import asyncio
from collections.abc import Awaitable, Callable, Iterable
from contextlib import suppress
from typing import Any

from redis.asyncio.connection import Connection
from redis.crc import REDIS_CLUSTER_HASH_SLOTS
from redis.exceptions import ResponseError

from skyjo import timing
from skyjo.store.errors import Misconfigured, Unavailable
from skyjo.store.redis.pipe import Pipe, pack
from skyjo.store.redis.url import Node, RedisUrl
from skyjo.units import SECOND

# One sentinel or cluster node may take this long before the next is asked.
_SEED_TIMEOUT = 300
_REPLICAS_INTERVAL = 2 * SECOND  # between two questions to a sentinel about the replicas


class Topology:
    """Learns the primaries from the URL, from the sentinels or from the cluster's nodes."""

    def __init__(self, url: RedisUrl) -> None:
        self._url = url
        self._primary = url.nodes[0] if url.mode == "single" else None
        self._owners: list[Node | None] = [None] * REDIS_CLUSTER_HASH_SLOTS if url.mode == "cluster" else []
        self._seed_nodes = list(url.nodes)  # asked in this order; the last to answer comes first
        self._pipes: dict[Node, Pipe] = {}
        self._is_stale = False
        self._promotable: dict[Node, int] = {}
        self._next_replicas_at = 0.0

    def node_for(self, slot: int) -> Node:
        """The primary that holds a slot. Raises `Unavailable` until that is known."""
        node = self._owners[slot] if self._owners else self._primary
        if node is None:
            raise Unavailable("It is not known yet which Redis is the primary.")
        return node

    def promotable_replicas(self, node: Node) -> int:
        """How many Redis replicas must have a change, so that whichever the sentinels or the cluster promote has it.

        A primary cannot tell: it no longer counts a replica that is cut off from it, or that has just been promoted.
        """
        # A server that the sentinels no longer name is a former primary. In a cluster, it is a new shard.
        return self._promotable.get(node, int(self._url.mode == "sentinel"))

    @property
    def is_known(self) -> bool:
        return self._primary is not None or any(self._owners)

    def moved(self, slot: int, node: Node) -> None:
        """Notes that a slot now lies on another node."""
        if not self._owners:
            raise Misconfigured("This Redis is part of a cluster: use a redis+cluster:// URL.")
        self._owners[slot] = node

    def mark_stale(self) -> None:
        """Makes the next refresh ask another seed node: one that is cut off goes on naming a former primary."""
        self._is_stale = True

    async def refresh(self) -> None:
        """Asks the sentinels or the cluster again."""
        if self._is_stale:
            self._is_stale = False
            self._seed_nodes = [*self._seed_nodes[1:], self._seed_nodes[0]]
        if self._url.mode == "sentinel":
            self._primary = await self._first_answer(self._ask_sentinel)
        elif self._url.mode == "cluster":
            ranges = await self._first_answer(self._ask_cluster_node)
            for first, last, node, _ in ranges:
                self._owners[first : last + 1] = [node] * (last + 1 - first)
            # One is enough, since a cluster promotes the replica that has the most.
            self._promotable = {node: min(replicas, 1) for _, _, node, replicas in ranges}
            self._seed_nodes = _distinct([self._seed_nodes[0], *self._promotable, *self._url.nodes])

    async def close(self) -> None:
        """Ends the connections that it asks over."""
        await asyncio.gather(*(pipe.close() for pipe in self._pipes.values()))

    async def _first_answer(self, ask: Callable[[Node], Awaitable[Any]]) -> Any:
        failure: Unavailable = Unavailable("No sentinel or cluster node answered.")
        for seed in self._seed_nodes:
            try:
                async with timing.timeout(None if seed == self._seed_nodes[-1] else _SEED_TIMEOUT):
                    answer = await ask(seed)
            except TimeoutError:
                continue
            except ResponseError as error:
                failure = Misconfigured(f"{seed} does not answer as Redis in {self._url.mode} mode: {error}")
            except Unavailable as error:
                failure = error
            else:
                self._seed_nodes = _distinct([seed, *self._seed_nodes])
                return answer
        raise failure

    async def _ask_sentinel(self, sentinel: Node) -> Node:
        pipe = self._pipe(sentinel, self._url.sentinel_connection)
        address = await pipe.send(pack("SENTINEL", "GET-MASTER-ADDR-BY-NAME", self._url.master_name))
        if address is None:
            raise Misconfigured(f"The sentinel at {sentinel} knows no master named {self._url.master_name!r}.")
        primary = Node(address[0].decode(), int(address[1]))
        if primary not in self._promotable or timing.monotonic() >= self._next_replicas_at:
            replicas = []
            with suppress(ResponseError):  # If the sentinel's ACL forbids this, the primary's own word has to do.
                replicas = await pipe.send(pack("SENTINEL", "REPLICAS", self._url.master_name))
            self._promotable = {primary: _count_promotable([dict(zip(r[::2], r[1::2], strict=True)) for r in replicas])}
            self._next_replicas_at = timing.monotonic() + _REPLICAS_INTERVAL
        return primary

    async def _ask_cluster_node(self, node: Node) -> list[tuple[int, int, Node, int]]:
        """Lists each range of slots, with its primary and the number of that one's replicas which have not failed."""
        ranges = await self._pipe(node, self._url.connection).send(pack("CLUSTER", "SLOTS"))
        if not ranges:
            raise Unavailable(f"The cluster node at {node} knows of no slots.")
        # An empty host means the one that was asked.
        return [
            (first, last, Node(host.decode() if host else node.host, port), len(replicas))
            for first, last, (host, port, *_), *replicas in ranges
        ]

    def _pipe(self, node: Node, connect: Callable[[Node], Connection]) -> Pipe:
        if node not in self._pipes:
            self._pipes[node] = Pipe(connect(node))
        return self._pipes[node]


def _count_promotable(replicas: list[dict[bytes, bytes]]) -> int:
    """Counts the Redis replicas that must have a change, from a sentinel's description of each.

    All that follow the primary count, since SENTINEL FAILOVER promotes one while the others still confirm changes. One
    that is cut off is behind those, and so is promoted only if none of them is left.
    """
    candidates = list(filter(_can_be_promoted, replicas))
    return max(sum(each.get(b"master-link-status") == b"ok" for each in candidates), min(len(candidates), 1))


def _can_be_promoted(replica: dict[bytes, bytes]) -> bool:
    """Judges a replica by the sentinels' own rules, except that one which has never synced does not count."""
    is_down = {b"s_down", b"o_down", b"disconnected"}.intersection(replica[b"flags"].split(b","))
    cut_off_for, limit = int(replica[b"master-link-down-time"]), 10 * int(replica[b"down-after-milliseconds"])
    return 0 <= cut_off_for <= limit and not is_down and replica[b"slave-priority"] != b"0"


def _distinct(nodes: Iterable[Node]) -> list[Node]:
    return list(dict.fromkeys(nodes))
