"""Snapshots and log entries as bytes: a format number, a MessagePack array, and a CRC-32.

The arrays follow the field order of `Match`, of the engine's values, and of `_KINDS`. Changing any of these makes
a new format, which needs a new number and a way to read the old one. The golden files notice.
"""

from dataclasses import fields
from typing import Any, TypeVar, get_type_hints
from zlib import crc32

import msgspec

from skyjo.engine import Abort, Change, DiscardDrawn, Draw, KeepDrawn, Leave, Play, Reveal, TakeDiscard, Timeout
from skyjo.engine import events as ev
from skyjo.games.errors import unreadable
from skyjo.games.match import Actor, Entry, Match

T = TypeVar("T")

FORMAT = 1
_HEADER = bytes([FORMAT])

# A value of one of these kinds is stored as its place in this list, then its fields.
_KINDS: tuple[Any, ...] = (
    *(Reveal, Draw, TakeDiscard, KeepDrawn, DiscardDrawn, Leave, Timeout, Abort),
    *(ev.RoundDealt, ev.CardRevealed, ev.TurnStarted, ev.CardDrawn, ev.CardSwapped, ev.CardDiscarded),
    *(ev.ColumnCleared, ev.PileReshuffled, ev.RoundClosed, ev.RoundScored, ev.TurnTimedOut, ev.PlayerLeft),
    ev.GameEnded,
)
_LAYOUTS = {kind: (number, [field.name for field in fields(kind)]) for number, kind in enumerate(_KINDS)}
_FIELD_TYPES = [tuple.__class_getitem__(tuple(get_type_hints(kind).values())) for kind in _KINDS]

_encode = msgspec.msgpack.Encoder().encode
_match_decoder = msgspec.msgpack.Decoder(Match)
# Time, actor, the seat if the change is a move, the change, the events.
_entry_decoder = msgspec.msgpack.Decoder(tuple[int, Actor, int | None, list[Any] | None, list[list[Any]]])


def encode_match(match: Match) -> bytes:
    return _seal(match, 0)


def decode_match(game_id: str, snapshot: bytes) -> Match:
    match = _unseal(_match_decoder, snapshot, 0)
    if match.id != game_id:
        raise unreadable("What is stored belongs to another game.")
    return match


def encode_entry(match: Match, entry: Entry) -> bytes:
    change = entry.change
    seat, what = (change.seat, change.move) if isinstance(change, Play) else (None, change)
    events = [_flatten(event) for event in entry.events]
    return _seal((entry.time, entry.actor, seat, what and _flatten(what), events), _place(match, entry.version))


def decode_entry(match: Match, version: int, stored: bytes) -> Entry:
    time, actor, seat, what, events = _unseal(_entry_decoder, stored, _place(match, version))
    change: Change | None = None
    if what is not None:
        change = _rebuild(what) if seat is None else Play(seat, _rebuild(what))
    return Entry(version, time, actor, change, [_rebuild(event) for event in events])


def _place(match: Match, version: int) -> int:
    """Starts an entry's checksum, so that it fails in any other place: in a later game of the same id, above all."""
    return crc32(match.uid, version)


def _seal(value: object, checksum_start: int) -> bytes:
    content = _HEADER + _encode(value)
    return content + crc32(content, checksum_start).to_bytes(4)


def _unseal(decoder: msgspec.msgpack.Decoder[T], stored: bytes, checksum_start: int) -> T:
    if len(stored) <= 4 or crc32(stored[:-4], checksum_start).to_bytes(4) != stored[-4:]:
        raise unreadable("The stored game is damaged.")
    if stored[0] != FORMAT:
        raise unreadable(f"A newer release stored this game, in format {stored[0]}; this one reads format {FORMAT}.")
    try:
        return decoder.decode(stored[1:-4])
    except msgspec.DecodeError:
        raise unreadable("The stored game is damaged.") from None


def _flatten(value: object) -> list[Any]:
    number, names = _LAYOUTS[type(value)]
    return [number, *[getattr(value, name) for name in names]]


def _rebuild(flat: list[Any]) -> Any:
    return _KINDS[flat[0]](*msgspec.convert(flat[1:], _FIELD_TYPES[flat[0]]))
