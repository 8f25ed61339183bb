"""The baselines' scores, worked out from their formulas."""

import pytest

from skyjo.bots.scorer import careful_scores, plain_scores
from skyjo.engine import DiscardDrawn, Draw, KeepDrawn, Reveal, TakeDiscard, view_of
from skyjo.tools.arena.baselines import careful, public, wariness
from tests.support.tables import UNOPENED, table

MEAN = 760 / 150
EARLY = "7 9 0 ?  7 2 0 ?  ? 9 ? ?"
LATE = "3 4 2 3  4 2 3 4  2 3 4 ?"  # shows 34


@pytest.mark.parametrize(
    ("grid", "drawn", "move", "score"),
    [
        (EARLY, None, Draw(), 9 - 3.2558),
        (LATE, None, Draw(), 1.7061),
        (EARLY, None, TakeDiscard(5), 2 - 6),
        (EARLY, 1, KeepDrawn(3), MEAN - 1 + 0.477),
        (EARLY, 2, KeepDrawn(1), 9 - 2 + 0.7307 * (2 - 9)),
        (EARLY, 7, KeepDrawn(8), MEAN - 7 + 21 - 0.7307 * 7 + 0.477),
        (EARLY, 9, KeepDrawn(5), 2 - 9 + 27 - 0.7307 * 9),
        (EARLY, 12, DiscardDrawn(3), 2.975),
        (EARLY, 12, DiscardDrawn(8), 2.975 + 21 * 10 / 150),
        (LATE, 1, KeepDrawn(11), MEAN - 1 + 0.477 - 3 * 1.2447),
        (LATE, 12, DiscardDrawn(11), 0.05),
    ],
)
def test_the_public_baseline_scores_by_its_formulas(grid, drawn, move, score):
    assert plain_scores(view_of(table(ana=grid, drawn=drawn), 0), [move]) == [pytest.approx(score)]


@pytest.mark.parametrize(
    ("rival", "closer", "move", "penalty"),
    [
        ("3 4 2 3  4 2 3 4  2 3 4 4", "ben", KeepDrawn(11), 0),
        ("3 4 2 3  4 2 3 4  2 3 3 ?", None, KeepDrawn(11), 35),
        ("3 4 2 3  4 2 3 4  2 3 4 ?", None, KeepDrawn(11), 0),
        ("3 4 2 3  4 2 3 4  2 3 4 ?", None, DiscardDrawn(11), 34 + MEAN),
        ("3 4 2 3  4 2 3 4  2 3 3 ?", None, KeepDrawn(0), 0),
    ],
)
def test_the_careful_baseline_penalises_closing_without_a_lead_of_four(rival, closer, move, penalty):
    view = view_of(table(ana=LATE, ben=rival, drawn=1, closer=closer), 0)
    assert careful_scores(view, [move], wariness) == [pytest.approx(plain_scores(view, [move])[0] - penalty)]


def test_only_the_public_baseline_closes_blindly():
    view = view_of(table(ana=LATE, ben="0 1 0 -1  1 0 -1 0  -1 2 1 ?", drawn=7), 0)
    assert public(view) == DiscardDrawn(11)
    assert careful(view).position != 11


@pytest.mark.parametrize("baseline", [public, careful])
def test_a_baseline_opens_its_first_cards(baseline):
    assert baseline(view_of(table(ana=UNOPENED), 0)) == Reveal(0)
