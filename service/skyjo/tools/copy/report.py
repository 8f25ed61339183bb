"""What a copy has done so far."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from enum import Enum

from skyjo.store.interface import Feed


class Fate(Enum):
    """What became of one game, in the words of the summary."""

    COPIED = "copied"
    UPDATED = "brought up to date"
    SAME = "already there"
    AHEAD = "further on in the destination"
    EXPIRED = "expired"
    NOT_COPIED = "not copied"


@dataclass
class FeedTally:
    """What became of one feed's entries."""

    copied: int = 0
    already_there: int = 0
    owed: int = 0  # of those copied
    is_finished: bool = False


@dataclass
class Report:
    """The counts of a copy, which are right even if it has to stop."""

    game_count: int | None = None  # None until they are listed
    games: Counter[Fate] = field(default_factory=Counter)
    feeds: dict[Feed, FeedTally] = field(default_factory=dict)  # those that were begun

    def summary(self) -> Iterator[str]:
        """The lines that sum the copy up. There are none if it did not begin."""
        if self.game_count is None:
            return
        parts = [f"{self.games[each]:,} {each.value}" for each in Fate if self.games[each] or each is Fate.COPIED]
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
