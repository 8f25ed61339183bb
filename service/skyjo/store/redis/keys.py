"""The names of the keys. Replicas of other releases use them too, so they never change."""

from zlib import crc32

from redis.crc import key_slot

PARTITIONS = 64


class Partition:
    """A share of the games. Its keys have one hash tag, so that one script can use them together on a cluster."""

    def __init__(self, namespace: str, number: int) -> None:
        self.number = number
        self._prefix = f"{namespace}:{{{number}}}:"
        self.slot = key_slot(self._prefix.encode())
        self.due = f"{self._prefix}due"  # sorted set: game id by due time
        self.unretired = f"{self._prefix}ids"  # sorted set: the same ids by name, for paging
        self.fence = f"{self._prefix}fence"
        self.heartbeat = f"{self._prefix}heartbeat"  # string: the time of the last, and when the last outage ended

    def game(self, game_id: str) -> str:
        """A string: the stamp, then the snapshot. Also the name of the game's wake-up channel."""
        return f"{self._prefix}game:{game_id}"

    def log(self, game_id: str) -> str:
        """A list: one entry a version."""
        return f"{self._prefix}log:{game_id}"

    def requests(self, game_id: str) -> str:
        """A hash: version by request key."""
        return f"{self._prefix}req:{game_id}"

    def presence(self, game_id: str) -> str:
        """A sorted set: each process's note, by the end of its lease."""
        return f"{self._prefix}presence:{game_id}"

    def all_of(self, game_id: str) -> tuple[str, ...]:
        return self.game(game_id), self.log(game_id), self.requests(game_id), self.due, self.unretired


class Keys:
    def __init__(self, namespace: str) -> None:
        self.partitions = [Partition(namespace, number) for number in range(PARTITIONS)]
        self.results = f"{namespace}:results"  # a stream; also the name of its wake-up channel
        self.results_slot = key_slot(self.results.encode())

    def partition_of(self, game_id: str) -> Partition:
        return self.partitions[crc32(game_id.encode()) % PARTITIONS]
