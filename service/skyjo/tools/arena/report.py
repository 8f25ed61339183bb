"""What a contest's games add up to. The fields' names are those of `skyjo arena --json`."""

from collections.abc import Sequence
from dataclasses import dataclass
from math import sqrt
from statistics import NormalDist, fmean

from skyjo.tools.arena.play import Contest, Record

_Z = NormalDist().inv_cdf(0.975)


@dataclass(frozen=True)
class BotReport:
    """Of all the seats that one bot played. Its share of wins is theirs together; the means are of one seat."""

    bot: str
    seats: int
    win_share: float
    win_share_low: float
    win_share_high: float
    mean_total: float
    mean_round_score: float | None
    rounds_closed: int
    rounds_doubled: int
    decisions: int
    ms_per_decision: float


@dataclass(frozen=True)
class Report:
    games: int
    unfinished_games: int
    rounds: int
    mean_round_turns: float | None
    longest_round_turns: int | None
    bots: list[BotReport]


def report_on(contest: Contest, records: Sequence[Record]) -> Report:
    turns = [count for record in records for count in record.round_turns]
    return Report(
        games=len(records),
        unfinished_games=sum(not record.finished for record in records),
        rounds=len(turns),
        mean_round_turns=fmean(turns) if turns else None,
        longest_round_turns=max(turns, default=None),
        bots=[_of_bot(bot, contest.bots.count(bot), records, len(turns)) for bot in dict.fromkeys(contest.bots)],
    )


def wilson_interval(share: float, games: int) -> tuple[float, float]:
    """Holds the true share 95 times in 100, also near 0 and 1."""
    pull = _Z**2 / games
    middle = (share + pull / 2) / (1 + pull)
    reach = sqrt(pull * share * (1 - share) + pull**2 / 4) / (1 + pull)
    return max(0, middle - reach), min(1, middle + reach)


def _of_bot(bot: str, seats: int, records: Sequence[Record], rounds: int) -> BotReport:
    showings = [showing for record in records for showing in record.showings if showing.bot == bot]
    share = min(1, fmean(showing.win for showing in showings) * seats)
    points = sum(showing.total for showing in showings)
    decisions = sum(showing.decisions for showing in showings)
    low, high = wilson_interval(share, len(records))
    return BotReport(
        bot=bot,
        seats=seats,
        win_share=share,
        win_share_low=low,
        win_share_high=high,
        mean_total=points / len(showings),
        mean_round_score=points / (seats * rounds) if rounds else None,
        rounds_closed=sum(showing.closed for showing in showings),
        rounds_doubled=sum(showing.doubled for showing in showings),
        decisions=decisions,
        ms_per_decision=1000 * sum(showing.seconds for showing in showings) / decisions,
    )
