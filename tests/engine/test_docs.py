"""The examples in the engine's docstring and in docs/rules.md run as shown."""

import doctest
import re
from pathlib import Path

import pytest

import skyjo.engine
from skyjo.engine.cards import DECK, shuffled

RULES_PAGE = Path(__file__).parents[2] / "docs" / "rules.md"


@pytest.fixture
def documented():
    """The names that the page's Python defines. Running it also checks its own assert."""
    [code] = re.findall(r"```python\n(.*?)```", RULES_PAGE.read_text(encoding="utf-8"), re.DOTALL)
    names = {}
    exec(code, names)
    return names


def test_the_example_of_the_package_runs():
    failed, attempted = doctest.testmod(skyjo.engine)
    assert attempted and not failed


def test_the_documented_deck_is_the_engines(documented):
    assert tuple(documented["DECK"]) == DECK


@pytest.mark.parametrize("seed", ["skyjo", "", "1:2:3", "clé 花 🎲", "f" * 128])
def test_the_documented_shuffle_is_the_engines(documented, seed):
    for cards, round, shuffle in (DECK, 1, 0), (DECK, 12, 0), (DECK[::-3], 2, 11):
        assert tuple(documented["shuffled"](cards, seed, round, shuffle)) == shuffled(cards, seed, round, shuffle)
