"""Snapshots and log entries as bytes: a format number, a MessagePack array, and a CRC-32.

The newest format is written, and every format is read.
"""

from contextlib import suppress
from functools import lru_cache
from typing import TypeVar, cast
from zlib import crc32

import msgspec

from skyjo.engine import Change, LeaveReason, Move, Play, Timeout
from skyjo.engine.events import PlayerLeft
from skyjo.model.match import Entry, Match
from skyjo.model.refusals import unreadable
from skyjo.model.stored_format.codec import Codec
from skyjo.model.stored_format.layouts import LAYOUTS, StoredEntry

T = TypeVar("T")

_CHECKSUM_SIZE = 4
_NEWEST = max(LAYOUTS)
_LAST_WITH_EARLIER_RULES = 2
_MATCH_CODECS = {number: Codec(layout, Match) for number, layout in LAYOUTS.items()}
_ENTRY_CODECS = {number: Codec(layout, StoredEntry) for number, layout in LAYOUTS.items()}


def encode_match(match: Match) -> bytes:
    """A match's snapshot, in the newest format."""
    return _pack(_MATCH_CODECS, match, 0)


def decode_match(game_id: str, snapshot: bytes) -> Match:
    """Reads a snapshot of any format. Raises `UNREADABLE_GAME`."""
    match = _unpack(_MATCH_CODECS, snapshot, 0)
    if match.id != game_id:
        raise unreadable("What is stored belongs to another game.")
    if snapshot[0] <= _LAST_WITH_EARLIER_RULES:
        return match._replace(game=match.game._replace(earlier_rules_through=match.game.version))
    return match


def encode_entry(match: Match, entry: Entry) -> bytes:
    """One version of a match as its log keeps it, in the newest format."""
    change = entry.change
    mover, what = (change.seat, change.move) if isinstance(change, Play) else (None, change)
    stored = StoredEntry(entry.time, entry.actor, mover, what, entry.events, entry.outage)
    return _pack(_ENTRY_CODECS, stored, _checksum_start(match, entry.version))


def decode_entry(match: Match, version: int, content: bytes) -> Entry:
    """Reads a log entry of any format. Raises `UNREADABLE_GAME`, also for one of another game or version."""
    return _decode_entry(version, content, _checksum_start(match, version))


@lru_cache(maxsize=2048)  # A follower reads each version twice: as the new one, and then as the last that it knows.
def _decode_entry(version: int, content: bytes, checksum_start: int) -> Entry:
    time, actor, mover, what, events, outage = _unpack(_ENTRY_CODECS, content, checksum_start)
    if isinstance(what, Timeout):  # Releases 1.0 and 1.1 did not store the reason for leaving that this implies.
        events = [PlayerLeft(e.seat, LeaveReason.TIMEOUTS) if isinstance(e, PlayerLeft) else e for e in events]
    change = cast("Change | None", what) if mover is None else Play(mover, cast(Move, what))
    return Entry(version, time, actor, change, events, outage)


def _checksum_start(match: Match, version: int) -> int:
    """Ties an entry to its game and version, so that it is never read as part of a later game of the same id."""
    return crc32(match.uid, version)


def _pack(codecs: dict[int, Codec[T]], value: T, checksum_start: int) -> bytes:
    content = b"%c%b" % (_NEWEST, codecs[_NEWEST].encode(value))
    return content + crc32(content, checksum_start).to_bytes(_CHECKSUM_SIZE)


def _unpack(codecs: dict[int, Codec[T]], stored: bytes, checksum_start: int) -> T:
    content, checksum = stored[:-_CHECKSUM_SIZE], stored[-_CHECKSUM_SIZE:]
    if not content or crc32(content, checksum_start).to_bytes(_CHECKSUM_SIZE) != checksum:
        raise unreadable("The stored game is damaged.")
    number = content[0]
    if number in codecs:
        with suppress(msgspec.DecodeError):
            return codecs[number].decode(content[1:])
    elif number > _NEWEST:
        raise unreadable(f"A newer release stored this game, in format {number}; this one reads up to {_NEWEST}.")
    raise unreadable("The stored game is damaged.")
