"""Elo ratings for a table: a game counts as a duel between every two of its players."""

from collections.abc import Mapping, Sequence

from skyjo_client.v1 import Standing

START = 1000.0  # also what a bot is always rated
MOST_PER_GAME = 32


def ratings_after(standings: Sequence[Standing], before: Mapping[str, float]) -> dict[str, float]:
    """The new rating of each person at the table."""

    def surprise(player: Standing, other: Standing) -> float:
        won = 0.5 if player.rank == other.rank else float(player.rank < other.rank)
        lead = before.get(player.player_id, START) - before.get(other.player_id, START)
        return won - 1 / (1 + 10 ** (-lead / 400))

    per_duel = MOST_PER_GAME / (len(standings) - 1)
    return {
        player.player_id: before.get(player.player_id, START)
        + per_duel * sum(surprise(player, other) for other in standings)  # against oneself it is 0
        for player in standings
        if not player.bot
    }
