"""What a contest's games add up to. The fields' names are those of `skyjo arena --json`."""

from collections.abc import Sequence
from dataclasses import dataclass
from math import sqrt
from statistics import NormalDist, fmean

from skyjo.tools.arena.play import Contest, GameResult

_Z = NormalDist().inv_cdf(0.975)


@dataclass(frozen=True)
class BotReport:
    """Sums up one bot's results. The share of wins is the sum over its seats; the means are per seat."""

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
    """Sums up a whole contest: its games, the length of their rounds, and each bot's results."""

    games: int
    unfinished_games: int
    rounds: int
    mean_round_turns: float | None
    longest_round_turns: int | None
    bots: list[BotReport]


def report_on(contest: Contest, games: Sequence[GameResult]) -> Report:
    """Adds up the games of a contest. A bot that had several seats is reported once."""
    turns = [count for game in games for count in game.round_turns]
    return Report(
        games=len(games),
        unfinished_games=sum(not game.finished for game in games),
        rounds=len(turns),
        mean_round_turns=fmean(turns) if turns else None,
        longest_round_turns=max(turns, default=None),
        bots=[_bot_report(bot, contest.bots.count(bot), games, len(turns)) for bot in dict.fromkeys(contest.bots)],
    )


def wilson_interval(share: float, games: int) -> tuple[float, float]:
    """Returns the 95% Wilson score interval of a share of wins, which stays accurate near 0 and 1."""
    z2_over_n = _Z**2 / games
    centre = (share + z2_over_n / 2) / (1 + z2_over_n)
    half_width = sqrt(z2_over_n * share * (1 - share) + z2_over_n**2 / 4) / (1 + z2_over_n)
    return max(0, centre - half_width), min(1, centre + half_width)


def _bot_report(bot: str, seats: int, games: Sequence[GameResult], rounds: int) -> BotReport:
    bot_results = [result for game in games for result in game.bot_results if result.bot == bot]
    share = min(1, fmean(result.win for result in bot_results) * seats)
    points = sum(result.total for result in bot_results)
    decisions = sum(result.decisions for result in bot_results)
    low, high = wilson_interval(share, len(games))
    return BotReport(
        bot=bot,
        seats=seats,
        win_share=share,
        win_share_low=low,
        win_share_high=high,
        mean_total=points / len(bot_results),
        mean_round_score=points / (seats * rounds) if rounds else None,
        rounds_closed=sum(result.closed for result in bot_results),
        rounds_doubled=sum(result.doubled for result in bot_results),
        decisions=decisions,
        ms_per_decision=1000 * sum(result.seconds for result in bot_results) / decisions,
    )
