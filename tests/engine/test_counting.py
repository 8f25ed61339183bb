"""Closing a round, the last turns, counting and doubling."""

import pytest

from skyjo.engine import Doubling, KeepDrawn, LastTurns, Phase, Play, Rules, TakeDiscard, apply
from skyjo.engine.events import (
    CardRevealed,
    CardSwapped,
    ColumnCleared,
    GameEnded,
    RoundClosed,
    RoundDealt,
    RoundScored,
    TurnStarted,
)
from skyjo.engine.scoring import RoundResult, RoundScore
from tests.engine.scenes import ANA, BEN, CLEO, DEV, NEARLY_OPEN, OPEN, counted, kinds, plain_turn
from tests.support.tables import OPENED, UNOPENED, events_of, grid, play, table


def test_the_first_to_end_a_turn_with_no_face_down_card_is_the_closer():
    game, events = plain_turn(table(ana=NEARLY_OPEN))
    assert game.closer == ANA
    assert events[-2:] == [RoundClosed(ANA), TurnStarted(BEN)]


def test_one_face_down_card_keeps_the_round_open():
    assert play(table(ana=NEARLY_OPEN), "ana", TakeDiscard(0)).closer is None


def test_a_player_with_no_card_left_is_the_closer_and_counts_zero():
    game = table(ana="7 - - -  7 - - -  ? - - -", drawn=7)
    assert kinds(events_of(game, "ana", KeepDrawn(8))) == [CardSwapped, ColumnCleared, RoundClosed, TurnStarted]
    game, _ = plain_turn(play(game, "ana", KeepDrawn(8)))
    assert (game.last_round.closer, game.players[ANA].round_scores) == (ANA, (0,))


def test_nobody_else_becomes_closer():
    game, events = plain_turn(table(ana=OPEN, ben=NEARLY_OPEN, cleo=OPENED, closer="ana", turn="ben"))
    assert (game.closer, game.current) == (ANA, CLEO)
    assert RoundClosed not in kinds(events)


@pytest.mark.parametrize(
    ("last_turns", "closer", "who_still_plays"),
    [
        (LastTurns.EVERYONE_ELSE, "ana", [BEN, CLEO, DEV]),
        (LastTurns.EVERYONE_ELSE, "cleo", [DEV, ANA, BEN]),
        (LastTurns.UP_TO_STARTER, "ana", [BEN, CLEO, DEV]),
        (LastTurns.UP_TO_STARTER, "cleo", [DEV]),
        (LastTurns.UP_TO_STARTER, "dev", []),
        (LastTurns.NOBODY, "ana", []),
    ],
)
def test_who_has_a_last_turn_in_a_round_that_ana_started(last_turns, closer, who_still_plays):
    grids = dict.fromkeys(["ana", "ben", "cleo", "dev"], OPENED) | {closer: NEARLY_OPEN}
    game, _ = plain_turn(table(**grids, turn=closer, rules=Rules(last_turns=last_turns)))
    for seat in who_still_plays:
        assert (game.current, game.last_round) == (seat, None)
        game, _ = plain_turn(game)
    assert game.players[game.last_round.closer].id == closer


def test_counting_reveals_every_card_then_clears_columns_then_adds_up_then_deals():
    game = table(
        ana="""?8 ?9 - -
                8  9 - -
                8 ?9 - -""",
        ben=OPEN,
        cleo="""- - 1 ?4
                - - 2  4
                - - 9  4""",
        closer="ben",
        turn="ana",
        discard=[9],
        totals=[10, 20, 30],
    )
    game, events = apply(game, Play(ANA, TakeDiscard(5)))
    result = RoundResult(
        round=1,
        closer=BEN,
        scores=(
            RoundScore(grid("- - - -  - - - -  - - - -"), card_sum=0, doubled=False, score=0, total=10),
            RoundScore(grid(OPEN), card_sum=6, doubled=True, score=12, total=32),
            RoundScore(grid("- - 1 -  - - 2 -  - - 9 -"), card_sum=12, doubled=False, score=12, total=42),
        ),
    )
    assert events[1:] == [
        CardRevealed(ANA, 0, 8),
        CardRevealed(ANA, 1, 9),
        CardRevealed(ANA, 9, 9),
        CardRevealed(CLEO, 3, 4),
        ColumnCleared(ANA, 0, 8),
        ColumnCleared(ANA, 1, 9),
        ColumnCleared(CLEO, 3, 4),
        RoundScored(result),
        RoundDealt(2, game.discard_pile[0]),
    ]
    assert game.last_round == result


def test_one_move_can_clear_close_count_and_end_the_game():
    rules = Rules(last_turns=LastTurns.NOBODY, max_rounds=1)
    game = table(ana="7 - - -  7 - - -  ? - - -", ben=NEARLY_OPEN, drawn=7, rules=rules)
    events = events_of(game, "ana", KeepDrawn(8))
    assert kinds(events) == [CardSwapped, ColumnCleared, RoundClosed, CardRevealed, RoundScored, GameEnded]


def test_the_next_round_is_dealt_in_the_version_that_ended_this_one():
    game = counted(6, 8)
    assert (game.version, game.decision_version, game.round, game.phase) == (2, 2, 2, Phase.OPENING)
    assert (game.current, game.starter, game.closer, game.turns) == (None, None, None, 0)
    assert [player.grid for player in game.players] == [grid(UNOPENED)] * 2


@pytest.mark.parametrize(
    ("closer_sum", "other_sum", "by_default", "always"),
    [
        (6, 8, 6, 6),
        (7, 8, 7, 7),
        (8, 6, 16, 16),
        (8, 8, 16, 16),
        (54, 54, 108, 108),
        (1, 1, 2, 2),
        (0, -2, 0, 0),
        (-2, -5, -2, -4),
        (-5, -2, -5, -5),
    ],
)
def test_a_closer_who_is_equalled_or_beaten_is_doubled(closer_sum, other_sum, by_default, always):
    for rules, score in (Rules(), by_default), (Rules(doubling=Doubling.ALWAYS), always):
        game = counted(closer_sum, other_sum, rules=rules)
        assert [player.round_scores for player in game.players] == [(score,), (other_sum,)]
        assert game.is_over == (score == 108)


@pytest.mark.parametrize(
    ("closer_sum", "other_sum", "multiplier", "points", "by_default", "always"),
    [
        (6, 8, 3, 10, (6, False), (6, False)),
        (8, 8, 3, 0, (24, True), (24, True)),
        (8, 6, 3, 10, (34, True), (34, True)),
        (8, 6, 1, 10, (18, False), (18, False)),
        (8, 6, 1, 0, (8, False), (8, False)),
        (0, -2, 3, 10, (10, False), (10, True)),
        (-2, -5, 3, 10, (8, False), (4, True)),
        (-2, -5, 3, 0, (-2, False), (-6, True)),
        (-5, -2, 3, 10, (-5, False), (-5, False)),
    ],
)
def test_a_beaten_closer_is_multiplied_where_doubling_applies_and_gets_the_points_whatever_their_sum(
    closer_sum, other_sum, multiplier, points, by_default, always
):
    for doubling, expected in (Doubling.POSITIVE_ONLY, by_default), (Doubling.ALWAYS, always):
        rules = Rules(doubling=doubling, closer_multiplier=multiplier, closer_points=points)
        closer, other = counted(closer_sum, other_sum, rules=rules).last_round.scores
        assert (closer.score, closer.doubled) == expected
        assert (closer.card_sum, other.score, other.doubled) == (closer_sum, other_sum, False)


def test_any_one_other_player_is_enough_to_double_the_closer():
    assert [player.total for player in counted(20, 40, 20, 60).players] == [40, 40, 20, 60]


def test_round_sums_are_compared_and_never_totals():
    assert counted(6, 8, totals=[50, 0]).players[ANA].round_scores == (50, 6)
    assert counted(8, 6, totals=[0, 50]).players[ANA].round_scores == (0, 16)


def test_a_closer_who_is_spared_is_not_shown_as_doubled():
    assert not counted(0, -2).last_round.scores[ANA].doubled
    assert counted(0, -2, rules=Rules(doubling=Doubling.ALWAYS)).last_round.scores[ANA].doubled
