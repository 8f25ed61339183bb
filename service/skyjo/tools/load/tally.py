"""What a load test counts. Tallies add up, across time and across processes."""

import math
from collections import Counter
from dataclasses import dataclass, field
from enum import StrEnum, auto

_BUCKETS_PER_E = 100


class Histogram:
    """Counts times in seconds, in buckets 1% wide. A percentile is its bucket's upper edge, so it is never too low."""

    def __init__(self) -> None:
        self._counts: Counter[int] = Counter()

    def __len__(self) -> int:
        return self._counts.total()

    def record(self, seconds: float) -> None:
        """Counts one time. Anything shorter than a microsecond counts as one."""
        self._counts[math.ceil(math.log(max(seconds, 1e-6)) * _BUCKETS_PER_E)] += 1

    def add(self, other: "Histogram") -> None:
        """Counts all the times of another histogram too."""
        self._counts.update(other._counts)

    def percentile(self, percent: float) -> float:
        """Returns the time within which this percentage of all times lie, or 0 if nothing was recorded."""
        wanted, seen = round(len(self) * percent / 100, 6), 0
        for bucket, count in sorted(self._counts.items()):
            seen += count
            if seen >= wanted:
                return math.exp(bucket / _BUCKETS_PER_E)
        return 0


class Fault(StrEnum):
    """Names the things that must never happen. A single one fails a run."""

    LOST_MOVES = auto()
    DOUBLED_MOVES = auto()
    WRONG_ANSWERS = auto()
    FAILED_MOVES = auto()
    TIMED_OUT_GAMES = auto()
    FAILED_DEALS = auto()
    STREAM_GAPS = auto()
    UNCHECKED_GAMES = auto()
    UNDELETED_GAMES = auto()


@dataclass
class Tally:
    """Holds what one process has counted since it last reported, or the sum of all such reports."""

    latency: Histogram = field(default_factory=Histogram)  # one entry for each acknowledged move
    watcher_delay: Histogram = field(default_factory=Histogram)
    timer_lateness: Histogram = field(default_factory=Histogram)  # of the tester's timers
    errors: Counter[str] = field(default_factory=Counter)  # every failed attempt, by reason
    faults: Counter[Fault] = field(default_factory=Counter)
    games: int = 0  # checked against their record
    unsent_moves: int = 0
    seconds: float = 0
    cpu_share: float = 0  # of the busiest process

    @property
    def moves(self) -> int:
        return len(self.latency)

    def add(self, other: "Tally") -> None:
        """Adds another tally to this one. Of `seconds` and `cpu_share`, the higher is kept."""
        self.latency.add(other.latency)
        self.watcher_delay.add(other.watcher_delay)
        self.timer_lateness.add(other.timer_lateness)
        self.errors.update(other.errors)
        self.faults.update(other.faults)
        self.games += other.games
        self.unsent_moves += other.unsent_moves
        self.seconds = max(self.seconds, other.seconds)
        self.cpu_share = max(self.cpu_share, other.cpu_share)
