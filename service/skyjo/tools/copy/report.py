"""What a copy has done so far."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from enum import Enum

from skyjo.store import Feed


class Outcome(Enum):
    COPIED = "copied"
    UPDATED = "brought up to date"
    SAME = "already there"
    AHEAD = "further on in the destination"
    EXPIRED = "expired"
    NOT_COPIED = "not copied"


@dataclass
class FeedTally:
    copied: int = 0
    already_there: int = 0
    owed: int = 0  # of those copied
    is_finished: bool = False


@dataclass
class Report:
    game_count: int | None = None  # None until they are listed
    games: Counter[Outcome] = field(default_factory=Counter)
    feeds: dict[Feed, FeedTally] = field(default_factory=dict)  # those that were begun

    def summary(self) -> Iterator[str]:
        """Nothing if the copy did not begin."""
        if self.game_count is None:
            return
        parts = [f"{self.games[each]:,} {each.value}" for each in Outcome if self.games[each] or each is Outcome.COPIED]
        if left := self.game_count - self.games.total():
            parts.append(f"{left:,} still to do")
        yield f"Games: {', '.join(parts)}."
        for feed in Feed:
            tally = self.feeds.get(feed, FeedTally())
            parts = [f"{tally.copied:,} copied"]
            if tally.owed:
                parts[0] += f" ({tally.owed:,} with a webhook still to be sent)"
            if tally.already_there:
                parts.append(f"{tally.already_there:,} already there")
            if not tally.is_finished:
                parts.append("the rest still to do")
            yield f"{feed.value.capitalize()}: {', '.join(parts)}."
