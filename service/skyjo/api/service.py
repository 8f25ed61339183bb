"""The parts of the service, put together."""

from skyjo import bots
from skyjo.matches.repository import Matches
from skyjo.matches.scheduler import Scheduler
from skyjo.pacing.long_answers import LongAnswers
from skyjo.pacing.pacer import Pacer
from skyjo.store import Store
from skyjo.watch.followers import Followers
from skyjo.watch.presence import Presence


class Service:
    """Times are in milliseconds. Nothing in here is needed by another process, or after a restart."""

    def __init__(self, store: Store, idle_ttl: int, finished_ttl: int) -> None:
        bots.load_expert()
        self.store = store
        self.matches = Matches(store, idle_ttl)
        self.pacer = Pacer()
        self.long_answers = LongAnswers(self.pacer)
        self.presence = Presence(store)
        self.followers = Followers(self.matches, self.presence, self.pacer)
        self.presence.on_change = self.followers.refresh
        self.scheduler = Scheduler(self.matches, self.pacer, finished_ttl)
        self.matches.observers += [self.followers, self.scheduler]
