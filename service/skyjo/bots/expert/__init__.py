"""The expert. It reckons the moves that end its part in a round, and a small network values all others.

`trainer` learns the network's weights, and has a copy in Rust of all but the reckoning. `make check-trainer` checks
that the two agree.
"""

import numpy as np

from skyjo.bots.expert.encoding import symbol
from skyjo.bots.expert.evaluation import evaluate, most_valued_move
from skyjo.bots.expert.network import network_for
from skyjo.bots.expert.reckoning import Turn, is_final, reckon
from skyjo.engine import FACE_DOWN, Draw, KeepDrawn, Move, Phase, TakeDiscard, View

_PER_RANK = 100  # more than any two values differ by


def choose_move(view: View) -> Move:
    table = view.table
    if table.phase is Phase.OPENING:
        return view.legal_moves[0]
    if table.closer is None and table.players[view.seat].grid.count(FACE_DOWN) > 1:
        return most_valued_move(view, network_for(table.rules))
    return _move_at_the_end(view)


def _move_at_the_end(view: View) -> Move:
    held, by_network, _ = evaluate(view, network_for(view.table.rules))
    keeps = [move for move in held if isinstance(move, KeepDrawn)]
    turns: list[Turn] = [*held, *(TakeDiscard(move.position) for move in keeps if view.drawn is None)]
    final = [number for number, turn in enumerate(turns) if is_final(view, turn)]
    reckoning = reckon(view, [turns[number] for number in final])

    ranks, values = np.zeros((2, len(reckoning.cards), len(turns)))
    values[:, : len(held)] = by_network[reckoning.cards]
    # The keeps come first, and to take the discard is worth as much as to keep its like.
    values[:, len(held) :] = by_network[symbol(view.table.discard_pile[-1]), : len(turns) - len(held)]
    ranks[:, final], values[:, final] = reckoning.ranks, reckoning.values
    best = (_PER_RANK * ranks + values)[:, : len(held)].argmax(axis=1)
    if view.drawn is not None:
        return held[int(best[0])]

    # Each choice plays one turn with each card that a draw might bring. A certainty must hold for them all.
    choices: list[Move] = [Draw(), *turns[len(held) :]]
    played = range(len(best)), [best, *(np.full_like(best, number) for number in range(len(held), len(turns)))]
    ranks = np.maximum(ranks[played].min(axis=1), 0) + np.minimum(ranks[played].max(axis=1), 0)
    return choices[int((_PER_RANK * ranks + values[played] @ reckoning.chances).argmax())]
