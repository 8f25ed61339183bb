"""What the mover and the watchers are sent after a change, as encoded parts in place of a message."""

from typing import NamedTuple

from google.protobuf.message import Message

from skyjo.engine import Event, event_seen_by, table_of, view_of
from skyjo.engine.events import PublicEvent
from skyjo.games.long_answers import LongAnswer
from skyjo.games.match import Entry, Match
from skyjo.games.wire.events import encode_events
from skyjo.games.wire.fields import LengthDelimitedField
from skyjo.games.wire.views import encode_seat, encode_table
from skyjo.v1 import game_service_pb2 as api

_GAME = LengthDelimitedField(api.WatchGameResponse, "game")
_EVENTS = LengthDelimitedField(api.WatchGameResponse, "events")
_PRESENCE = LengthDelimitedField(api.WatchGameResponse, "presence")


class Update(NamedTuple):
    """Stands for a `WatchGameResponse` or a `MakeMoveResponse`, which both begin with `game` and `events`."""

    version: int
    table: bytes  # the public's `GameView`
    seat: bytes  # the fields that only this viewer's has
    events: list[bytes]
    presence: bytes | None = None  # for watchers only

    def SerializeToString(self) -> bytes:
        encoded = b"".join([_GAME.of(self.table + self.seat), *map(_EVENTS.of, self.events)])
        return encoded if self.presence is None else encoded + _PRESENCE.of(self.presence)


Answer = Message | Update | LongAnswer


class UpdateEncoder:
    """Makes the updates for one version. What is public is encoded once, and each seat adds what it knows."""

    def __init__(self, match: Match, entry: Entry, now: int) -> None:
        self._game = match.game
        self._entry = entry
        self._table = table_of(match.game)
        self._encoded_table = encode_table(match, self._table, now)
        self._informed_seats = _seats_that_see_more(entry.events, len(match.game.players))
        self._public_events: list[bytes] | None = None

    def update_for(self, viewer: int | None, presence: bytes | None = None) -> Update:
        game = self._game
        seat = b"" if viewer is None else encode_seat(view_of(game, viewer, self._table))
        if viewer in self._informed_seats:
            events = encode_events(self._entry, game.players, viewer)
        else:
            events = self._public_events = self._public_events or encode_events(self._entry, game.players, None)
        return Update(game.version, self._encoded_table, seat, events, presence)


def _seats_that_see_more(events: list[Event], seats: int) -> list[int]:
    """The seats that see more of these events than the public does."""
    found: list[int] = []
    for event in events:
        if not isinstance(event, PublicEvent):
            public = event_seen_by(event, None)
            found += [seat for seat in range(seats) if event_seen_by(event, seat) != public]
    return found
