"""Keeps a game with `disconnect_grace` in step with who is watching it."""

from collections.abc import Collection

from skyjo.matches.repository import ATTEMPTS, Matches, MatchSnapshot, too_busy
from skyjo.model.attendance import roll_call
from skyjo.model.credentials import SERVER
from skyjo.model.match import Match
from skyjo.store.interface import PresenceStore

Seats = frozenset[int]


def presence_note(uid: bytes, seat: int) -> bytes:
    """What a replica's note holds for a seat that is watching. The uid is in it, since an id can be used again."""
    return uid + bytes([seat])


def seats_in(notes: bytes, match: Match) -> Seats:
    """The seats of a match that these notes name."""
    return frozenset(seat for seat in range(len(match.game.players)) if presence_note(match.uid, seat) in notes)


async def connected_seats(presence: PresenceStore, match: Match) -> Seats:
    """The seats that have a watch open on any replica."""
    return seats_in(b"".join(await presence.read(match.id)), match)


async def call_the_roll(matches: Matches, snapshot: MatchSnapshot, arrived: Collection[int] = ()) -> MatchSnapshot:
    """Notes who has come or gone, and gives back the seats of those who are watching again.

    It looks once more after each commit. So if a watch opens meanwhile, either this sees it or its own call sees this.
    """
    for _ in range(ATTEMPTS):
        connected = await connected_seats(matches.store.presence, snapshot.match)
        if (decision := roll_call(snapshot.match, connected, arrived, snapshot.now)) is None:
            return snapshot
        done = await matches.change_as_seen(SERVER, snapshot, decision)
        snapshot = done or await matches.reload(SERVER, snapshot.match)
        if done and isinstance(decision, Match):
            arrived = ()
    raise too_busy()
