"""What the mover and the watchers are sent after a change, as encoded parts in place of a message."""

from typing import NamedTuple

from skyjo.engine import event_seen_by, table_of, view_of
from skyjo.engine.events import PublicEvent
from skyjo.messages.events import encode_events
from skyjo.messages.fields import LengthDelimitedField
from skyjo.messages.views import encode_seat, encode_table
from skyjo.model.match import Entry, Match
from skyjo.v1 import game_service_pb2 as api

_GAME = LengthDelimitedField(api.WatchGameResponse, "game")
_EVENTS = LengthDelimitedField(api.WatchGameResponse, "events")
_PRESENCE = LengthDelimitedField(api.WatchGameResponse, "presence")


class Update(NamedTuple):
    """Stands for a `WatchGameResponse` or a `MakeMoveResponse`, which both begin with `game` and `events`."""

    version: int
    table: bytes  # the public's `GameView`
    seat: bytes  # the fields that only this viewer's has
    events: bytes  # encoded as that field
    presence: bytes | None = None  # for watchers only

    def SerializeToString(self) -> bytes:
        """Encodes it, under the name that a message has for that."""
        encoded = _GAME.of(self.table + self.seat) + self.events
        return encoded if self.presence is None else encoded + _PRESENCE.of(self.presence)


class UpdateEncoder:
    """Makes the updates for one version. What is public is encoded once, and each seat adds what it knows."""

    def __init__(self, match: Match, entry: Entry, now: int) -> None:
        self._game = match.game
        self._entry = entry
        self._table = table_of(match.game)
        self._encoded_table = encode_table(match, self._table, now)
        self._public_events = b""
        self._private_events = [event for event in entry.events if not isinstance(event, PublicEvent)]
        self._updates: dict[int | None, Update] = {}  # A mover is usually a watcher too.

    def update_for(self, viewer: int | None, presence: bytes | None = None) -> Update:
        """The update for a seat or, with None, for the public."""
        update = self._updates.get(viewer)
        if update is None:
            seat = b"" if viewer is None else encode_seat(view_of(self._game, viewer, self._table))
            if self._private_events and self._sees_more(viewer):
                events = self._events_for(viewer)
            else:
                events = self._public_events = self._public_events or self._events_for(None)
            update = self._updates[viewer] = Update(self._entry.version, self._encoded_table, seat, events)
        return update if presence is None else update._replace(presence=presence)

    def _events_for(self, viewer: int | None) -> bytes:
        return b"".join(map(_EVENTS.of, encode_events(self._entry, self._game.players, viewer)))

    def _sees_more(self, viewer: int | None) -> bool:
        return any(event_seen_by(event, viewer) != event_seen_by(event, None) for event in self._private_events)
