"""Whole games that a separate program played from the rules, with the results that it got."""

import json
from pathlib import Path
from typing import NamedTuple


class Step(NamedTuple):
    player: str
    kind: str  # the name of a field of the API's Move
    position: int | None  # None for a draw


class Playthrough(NamedTuple):
    seed: str
    players: list[str]
    rules: dict  # the API's Rules, as proto3 JSON
    moves: list[Step]
    round_scores: dict[str, list[int]]
    closers: list[str]
    winners: list[str]
    version: int
    events: int
    columns_cleared: int
    rows_cleared: int
    reshuffles: int


def _step(text):
    player, kind, *position = text.split()
    return Step(player, kind, int(position[0]) if position else None)


def _playthrough(moves, roundScores, columnsCleared, rowsCleared=0, **same):
    steps = [_step(move) for move in moves.split(",")]
    return Playthrough(
        moves=steps, round_scores=roundScores, columns_cleared=columnsCleared, rows_cleared=rowsCleared, **same
    )


PLAYTHROUGHS = [
    _playthrough(**game)
    for name in ("playthroughs.json", "house-playthroughs.json")
    for game in json.loads(Path(__file__).with_name(name).read_bytes())
]
