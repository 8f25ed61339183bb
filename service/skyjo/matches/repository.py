"""The one path for every change: decide, apply the rules, commit, notify, and start over after a lost race."""

from collections import OrderedDict
from collections.abc import Callable
from typing import NamedTuple, Protocol

from skyjo.engine import Abort, Change, EndReason, apply
from skyjo.matches.publishing import publish_turns
from skyjo.model.credentials import Caller, is_valid
from skyjo.model.duties import Due, bot_waiting_since, next_due
from skyjo.model.match import Actor, Entry, Match
from skyjo.model.refusals import Reason, Refusal, bad_credential, game_not_found, unreadable
from skyjo.model.stored_format import decode_entry, decode_match, encode_entry, encode_match
from skyjo.store import Commit, Loaded, Store, Unavailable
from skyjo.telemetry import metrics

# A race is lost only when another change has won, so only a flood of changes to one game uses these up.
ATTEMPTS = 100
_MOST_REMEMBERED = 2000  # matches, of about 4 KiB each


class MatchSnapshot(NamedTuple):
    """A match as it was in the store at one moment."""

    match: Match
    stamp: bytes
    now: int
    request_version: int | None = None  # the version that this request id has already made


class Committed(NamedTuple):
    """A commit of this process."""

    snapshot: MatchSnapshot
    previous_stamp: bytes
    entry: Entry | None
    due: Due


class Observer(Protocol):
    def on_commit(self, commit: Committed) -> None: ...

    def on_uncertain_commit(self, game_id: str) -> None:
        """The commit was cancelled or got no answer, and may still have been stored."""


# What to do with a match: change its game, replace it without making a version, or nothing.
Decide = Callable[[MatchSnapshot], Change | Match | None]


class Matches:
    def __init__(self, store: Store, idle_ttl: int) -> None:
        self.store = store
        self.idle_ttl = idle_ttl
        self.observers: list[Observer] = []
        # What this process has lately committed, to save decoding it when a load returns the very same bytes.
        self._written: OrderedDict[str, tuple[bytes, Match]] = OrderedDict()

    async def load(self, caller: Caller, game_id: str, request_key: bytes | None = None) -> MatchSnapshot:
        """Checks the caller's token too."""
        if caller.token is not None and caller.token.game_id != game_id:
            raise bad_credential()
        return await self.open(caller, game_id, await self.store.load(game_id, request_key))

    async def reload(self, caller: Caller, match: Match, request_key: bytes | None = None) -> MatchSnapshot:
        """The same match as it is now, never a later one with its id."""
        snapshot = await self.load(caller, match.id, request_key)
        if snapshot.match.uid != match.uid:
            raise game_not_found(match.id)
        return snapshot

    async def open(self, caller: Caller, game_id: str, loaded: Loaded) -> MatchSnapshot:
        if loaded.snapshot is None:
            raise bad_credential() if caller.token else game_not_found(game_id)
        encoding, match = self._written.get(game_id, (None, None))
        if match is None or encoding != loaded.snapshot:
            self._written.pop(game_id, None)
            match = decode_match(game_id, loaded.snapshot)
        if caller.token is not None and not is_valid(caller.token, match):
            raise bad_credential()
        # A game's time never runs backwards, even if a failover sets the store's clock back.
        return MatchSnapshot(match, loaded.stamp, max(loaded.now, match.updated_at), loaded.request_version)

    async def create(self, match: Match, entry: Entry) -> MatchSnapshot | None:
        """None if the id is taken."""
        due = next_due(match, self.idle_ttl)
        stamp = await self.store.create(match.id, encode_match(match), encode_entry(match, entry), due.at, match.tags)
        if stamp is None:
            return None
        return self._notify(Committed(MatchSnapshot(match, stamp, entry.time), b"", entry, due)).snapshot

    async def change(
        self,
        caller: Caller,
        before: MatchSnapshot,
        decide: Decide,
        request_key: bytes | None = None,
        even_if_full: bool = False,
    ) -> tuple[MatchSnapshot, Entry | None]:
        """The match afterwards, and the new version if there is one. `decide` is asked again after each lost race."""
        for _ in range(ATTEMPTS):
            if before.match.game.is_too_long:
                await self._commit(before, Abort(EndReason.MOVE_LIMIT), Actor.SERVER, None, even_if_full)
            elif (decision := decide(before)) is None:
                # The caller is told that it is done already, so what was read must be as durable as a commit.
                await self.store.confirm(before.match.id)
                return before, None
            elif commit := await self._commit(before, decision, caller.actor, request_key, even_if_full):
                return commit.snapshot, commit.entry
            else:
                metrics.CONFLICTS.inc()
            before = await self.reload(caller, before.match, request_key)
        raise too_busy()

    async def _commit(
        self,
        before: MatchSnapshot,
        decision: Change | Match,
        actor: Actor,
        request_key: bytes | None,
        even_if_full: bool,
    ) -> Committed | None:
        if isinstance(decision, Match):
            match, entry = decision, None
        else:
            game, events = apply(before.match.game, decision, before.now)
            since = bot_waiting_since(before.match, decision)
            match = before.match._replace(game=game, updated_at=before.now, bot_waiting_since=since)
            entry = Entry(game.version, before.now, actor, decision, events)
        if match.notify_after is not None:  # here, so that no move can overtake a notice that is due
            match = await publish_turns(self.store, before.match, match, before.now)
        due = next_due(match, self.idle_ttl)
        line = None if entry is None else encode_entry(match, entry)
        commit = Commit(encode_match(match), match.game.version, line, due.at, request_key, even_if_full)
        try:
            stamp = await self.store.commit(match.id, before.stamp, commit)
        except BaseException:
            for observer in self.observers:
                observer.on_uncertain_commit(match.id)
            raise
        if stamp is None:
            return None
        self._remember(match, commit.snapshot)
        return self._notify(Committed(MatchSnapshot(match, stamp, before.now), before.stamp, entry, due))

    def _remember(self, match: Match, encoding: bytes) -> None:
        self._written.pop(match.id, None)
        if not match.game.is_over:
            self._written[match.id] = encoding, match
        if len(self._written) > _MOST_REMEMBERED:
            self._written.popitem(last=False)

    def _notify(self, commit: Committed) -> Committed:
        for observer in self.observers:
            observer.on_commit(commit)
        return commit

    async def history(self, caller: Caller, match: Match, after: int, through: int) -> list[Entry]:
        """The versions `after` + 1 to `through` of a match that has been loaded."""
        lines = await self.store.read_log(match.id, after, through)
        return await self.decode_log(caller, match, range(after + 1, through + 1), lines)

    async def decode_log(self, caller: Caller, match: Match, versions: range, lines: list[bytes]) -> list[Entry]:
        try:
            if len(lines) < len(versions):
                raise unreadable("Part of the game's history is missing.")
            return [decode_entry(match, version, line) for version, line in zip(versions, lines, strict=True)]
        except Refusal:
            # Not damage if the game was deleted since it was loaded, or a failover took it back.
            if (await self.reload(caller, match)).match.game.version < versions[-1]:
                raise Unavailable("The game went back to an earlier version while it was being read.") from None
            raise


def too_busy() -> Refusal:
    return Refusal(Reason.OVERLOADED, "Too many calls are changing this game at once. Try again.", retry_after=0.1)
