"""What a store must do to be one end of a copy. Times are in milliseconds."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from enum import StrEnum, auto
from typing import NamedTuple, Protocol

from skyjo.store.base import Damaged, Feed, StoreError
from skyjo.store.migration import Converter


class Role(StrEnum):
    SOURCE = auto()
    DESTINATION = auto()

    @contextmanager
    def named_in_errors(self) -> Iterator[None]:
        try:
            yield
        except StoreError as error:
            raise type(error)(f"The {self}: {error}") from None


class StoredGame(NamedTuple):
    """It has a due time until it is retired, and an expiry from then on."""

    id: str
    stamp: bytes
    snapshot: bytes
    log: list[bytes]
    requests: dict[bytes, int]  # version by request key; may be left out when a destination is read
    due_at: int | None
    expires_at: int | None
    tags: Sequence[bytes] = ()  # to be written; a store does not give them back


class StoredEntry(NamedTuple):
    """One entry of a feed."""

    position: str  # in the store that it was read from
    time: int
    content: bytes
    is_owed: bool | None  # whether it is still to be delivered; None if that store never had deliveries


class Transfer(Protocol):
    async def identity(self) -> object:
        """Equal for two URLs of one store. Needs no `open`, and changes nothing."""

    async def is_in_use(self, longest_gap: int) -> bool:
        """By a server, whose heartbeats are at most this far apart. Ask before `open`."""

    async def open(self, converter: Converter) -> list[str]:
        """Returns warnings. Only a destination is created or migrated. A store of a newer version is refused."""

    async def is_current(self) -> bool:
        """False for a source of an earlier store version, or one whose migration has not ended."""

    async def close(self) -> None: ...

    async def fingerprint(self) -> object:
        """Changes when a server writes to the store."""

    async def list_games(self) -> dict[str, int]:
        """The length of each game's log, by id."""

    async def read_games(self, game_ids: Sequence[str]) -> list[StoredGame | Damaged | None]:
        """None for one that is not there, or has expired."""

    async def write_games(self, games: Sequence[tuple[StoredGame, bytes]]) -> None:
        """Each whole or not at all, and only in place of the game with the given stamp, which is empty for none."""

    async def read_feed(self, feed: Feed, after: str, limit: int) -> list[StoredEntry]:
        """An empty position starts at the oldest."""

    async def extend_feed(self, feed: Feed, entries: Sequence[StoredEntry]) -> None:
        """All or none, under new cursors. None gets an earlier time than the entry before it.

        Of these, exactly those that were owed are owed here. What was owed here before still is.
        """
