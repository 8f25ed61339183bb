"""The expert. It reckons the moves that end its part in a round, and a small network values all others.

`trainer` learns the network's weights, and has a copy in Rust of all but the reckoning. `make check-trainer` checks
that the two agree.
"""

from operator import itemgetter

import numpy as np
from numpy.typing import NDArray

from skyjo.bots.expert.encoding import symbol
from skyjo.bots.expert.evaluation import evaluate, most_valued_move
from skyjo.bots.expert.network import network_for
from skyjo.bots.expert.reckoning import Turn, is_final, reckon
from skyjo.bots.expert.standing import per_point_saved
from skyjo.engine import FACE_DOWN, Draw, KeepDrawn, Move, Phase, TakeDiscard, View

_ByCardAndTurn = NDArray[np.float64]

_PER_RANK = 100  # more than any two values differ by


def choose_move(view: View) -> Move:
    """Chooses by the network's values, and also by reckoning once this turn could be the seat's last of the round."""
    table = view.table
    if table.phase is Phase.OPENING:
        return view.legal_moves[0]
    if table.closer is None and table.players[view.seat].grid.count(FACE_DOWN) > 1:
        return most_valued_move(view, network_for(table.rules), per_point_saved(table.rules))
    return _move_at_the_end(view)


def _move_at_the_end(view: View) -> Move:
    """Chooses among turns of two kinds: the final ones, which are reckoned, and the rest, which the network values."""
    after_draw, by_network, _ = evaluate(view, network_for(view.table.rules), per_point_saved(view.table.rules))
    takes = [TakeDiscard(move.position) for move in after_draw if isinstance(move, KeepDrawn) and view.drawn is None]
    turns: list[Turn] = [*after_draw, *takes]
    final = [number for number, turn in enumerate(turns) if is_final(view, turn)]
    reckoning = reckon(view, [turns[number] for number in final])

    ranks, values = np.zeros((2, len(reckoning.cards), len(turns)))
    values[:, : len(after_draw)] = by_network[reckoning.cards]
    # Taking the discard is worth as much as keeping a drawn card of its value, and the keeps are the first columns.
    values[:, len(after_draw) :] = by_network[symbol(view.table.discard_pile[-1]), : len(takes)]
    # The network overrates every move of a seat that is far ahead, which would make waiting look better than closing.
    overrating = np.maximum((values[:, final] - reckoning.values).mean(), 0) if reckoning.is_far_ahead else 0
    ranks[:, final], values[:, final] = reckoning.ranks, reckoning.values + overrating

    best_by_card = (_PER_RANK * ranks + values)[:, : len(after_draw)].argmax(axis=1).tolist()
    if view.drawn is not None:
        return after_draw[int(best_by_card[0])]
    turns_by_card: dict[Move, list[int]] = {Draw(): best_by_card}
    turns_by_card |= {take: [number] * len(best_by_card) for number, take in enumerate(takes, len(after_draw))}
    worths = _worths_before_draw([*turns_by_card.values()], ranks, values, reckoning.chances)
    return max(zip(turns_by_card, worths, strict=True), key=itemgetter(1))[0]


def _worths_before_draw(
    choices: list[list[int]], ranks: _ByCardAndTurn, values: _ByCardAndTurn, chances: list[float]
) -> list[float]:
    """Returns what each choice is worth while the next card is unknown.

    A choice names the turn to play with each card that a draw might bring. It counts as a certain win or loss only if
    it is one with every card.
    """
    cards = np.arange(len(chances))
    lowest, highest = ranks[cards, choices].min(axis=1), ranks[cards, choices].max(axis=1)
    return [*_PER_RANK * (np.maximum(lowest, 0) + np.minimum(highest, 0)) + values[cards, choices] @ chances]
