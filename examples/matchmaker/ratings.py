"""Elo ratings for a table: a game counts as a duel between every two of its players."""

from collections.abc import Mapping, Sequence

from skyjo_client.v1 import Standing

INITIAL_RATING = 1000.0  # also what a bot is always rated
K_FACTOR = 32  # the most that one game can move a rating


def ratings_after(standings: Sequence[Standing], before: Mapping[str, float]) -> dict[str, float]:
    """The new rating of each person at the table."""

    def score_above_expected(player: Standing, other: Standing) -> float:
        won = 0.5 if player.rank == other.rank else float(player.rank < other.rank)
        lead = before.get(player.player_id, INITIAL_RATING) - before.get(other.player_id, INITIAL_RATING)
        return won - 1 / (1 + 10 ** (-lead / 400))

    per_duel = K_FACTOR / (len(standings) - 1)
    return {
        player.player_id: before.get(player.player_id, INITIAL_RATING)
        + per_duel * sum(score_above_expected(player, other) for other in standings)  # against oneself it is 0
        for player in standings
        if not player.bot
    }
