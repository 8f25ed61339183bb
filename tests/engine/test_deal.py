"""The cards, the seats, the shuffle and the deal."""

from collections import Counter

import pytest

from skyjo.engine import Invalid, Phase, Rules, Seat, new_game
from skyjo.engine.cards import DECK, commitment, deck_for, shuffled
from skyjo.engine.events import RoundDealt
from tests.engine.scenes import counted, seats
from tests.support.tables import UNOPENED, cards_in, grid

DAY = 86_400_000


def deck_of(game):
    return (*game.dealt, *game.discard_pile, *game.draw_pile)


def invalid_field(players=None, stacks=(), **rules):
    with pytest.raises(Invalid) as refused:
        new_game(seats(2) if players is None else players, Rules(**rules), "seed", stacks)
    assert str(refused.value).startswith(refused.value.field)
    return refused.value.field


def test_the_deck_is_150_cards_that_sum_to_760():
    assert Counter(DECK) == {-2: 5, -1: 10, 0: 15, **dict.fromkeys(range(1, 13), 10)}
    assert (len(DECK), sum(DECK)) == (150, 760)


@pytest.mark.parametrize("count", range(2, 9))
def test_a_deal_gives_twelve_cards_face_down_to_each_and_starts_the_discard_pile(count):
    game, events = new_game(seats(count), Rules(), "seed")
    assert [player.grid for player in game.players] == [grid(UNOPENED)] * count
    assert (len(game.discard_pile), len(game.draw_pile)) == (1, 149 - 12 * count)
    assert cards_in(game) == list(DECK)
    assert (game.version, game.round, game.phase, game.current) == (1, 1, Phase.OPENING, None)
    assert events == [RoundDealt(1, game.discard_pile[0])]


def test_each_seat_in_turn_takes_twelve_cards_in_position_order():
    first, second = tuple(range(1, 13)), tuple(range(12, 0, -1))
    game, _ = new_game(seats(2), Rules(), "seed", [(*first, *second, -2, 0, -1)])
    assert tuple(game.card_at(0, position) for position in range(12)) == first
    assert tuple(game.card_at(1, position) for position in range(12)) == second
    assert (game.discard_pile, game.draw_pile[:2]) == ((-2,), (0, -1))


def test_a_smaller_grid_takes_only_its_own_cards_in_position_order_and_its_other_slots_are_cleared():
    game, _ = new_game(seats(2), Rules(rows=2, columns=3), "seed", [(*range(1, 13), -2, 0, -1)])
    assert [player.grid for player in game.players] == [grid("? ? ? -  ? ? ? -  - - - -")] * 2
    assert [game.card_at(seat, position) for seat in (0, 1) for position in (0, 1, 2, 4, 5, 6)] == [*range(1, 13)]
    assert (game.discard_pile, game.draw_pile[:2], cards_in(game)) == ((-2,), (0, -1), list(DECK))


def test_the_seed_skyjo_gives_the_published_deal():
    game, _ = new_game(seats(2), Rules(), "skyjo")
    assert game.dealt[:13] == (7, 3, 0, -2, 6, 7, 11, 3, 11, 11, 1, 7, 11)


def test_the_commitment_is_the_sha_256_of_the_seed():
    assert commitment("abc") == "ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad"


def test_other_seeds_and_other_rounds_give_other_deals():
    assert len({deck_for(seed, round) for seed in ("a", "b") for round in (1, 2)}) == 4


def test_a_shuffle_does_not_depend_on_the_order_that_the_cards_had():
    assert shuffled(DECK, "seed", 1, 1) == shuffled(reversed(DECK), "seed", 1, 1)


def test_a_stack_is_taken_out_of_the_150_and_only_the_rest_is_shuffled():
    game, _ = new_game(seats(2), Rules(), "seed", [(-2,) * 5])
    assert deck_of(game) == (-2,) * 5 + shuffled(DECK[5:], "seed", 1, 0)


def test_a_stack_may_be_the_whole_deck():
    game, _ = new_game(seats(2), Rules(), "seed", [DECK])
    assert deck_of(game) == DECK


def test_every_round_is_dealt_from_all_150_cards():
    assert deck_of(counted(6, 8)) == shuffled(DECK, "seed", 2, 0)


@pytest.mark.parametrize("count", [0, 1, 9])
def test_a_game_has_two_to_eight_players(count):
    assert invalid_field(seats(count)) == "players"


def test_two_seats_cannot_share_an_id():
    assert invalid_field([Seat("ana", "A"), Seat("ben", "B"), Seat("ana", "C")]) == "players[2].player_id"


@pytest.mark.parametrize("stack", [(-2,) * 6, (0,) * 16, (12,) * 11, (13,), (-3,)])
def test_a_stack_holds_only_cards_that_the_deck_has(stack):
    assert invalid_field(stacks=[(), stack]) == "decks[1].cards"


def test_there_are_at_most_100_stacks():
    assert len(new_game(seats(2), Rules(), "seed", [()] * 100)[0].stacks) == 100
    assert invalid_field(stacks=[()] * 101) == "decks"


@pytest.mark.parametrize(
    ("option", "lowest", "highest"),
    [
        ("target_score", 1, 1000),
        ("max_rounds", 0, 100),
        ("max_timeouts", 0, 100),
        ("turn_timeout", 100, 7 * DAY),
        ("opening_timeout", 100, 7 * DAY),
        ("bot_delay", 0, 10_000),
        ("rows", 1, 3),
        ("columns", 1, 4),
        ("opening_cards", 1, 11),
        ("closer_multiplier", 1, 10),
        ("closer_points", 0, 100),
    ],
)
def test_an_option_is_accepted_exactly_within_its_range(option, lowest, highest):
    for value in lowest, highest:
        assert getattr(new_game(seats(2), Rules(**{option: value}), "seed")[0].rules, option) == value
    for value in lowest - 1, highest + 1:
        assert invalid_field(**{option: value}) == f"rules.{option}"


def test_a_grid_needs_two_cards_and_one_more_than_are_opened():
    assert invalid_field(rows=1, columns=1, opening_cards=1) == "rules.columns"
    for rows, columns in (1, 2), (2, 1), (2, 3):
        most = rows * columns - 1
        assert new_game(seats(2), Rules(rows=rows, columns=columns, opening_cards=most), "seed")[0].version == 1
        assert invalid_field(rows=rows, columns=columns, opening_cards=most + 1) == "rules.opening_cards"
