"""What each viewer may know."""

import pytest

from skyjo.engine import Draw, KeepDrawn, TakeDiscard, event_seen_by, table_of, view_of
from skyjo.engine.events import CardDrawn
from tests.engine.scenes import ANA, BEN
from tests.support.tables import OPENED, events_of, play, table


def test_only_the_player_who_draws_sees_the_card():
    game = table(ana=OPENED, draw=[0])
    [event] = events_of(game, "ana", Draw())
    game = play(game, "ana", Draw())
    assert (view_of(game, ANA).drawn, view_of(game, BEN).drawn) == (0, None)
    assert event_seen_by(event, ANA) == CardDrawn(ANA, 0)
    assert event_seen_by(event, BEN) == event_seen_by(event, None) == CardDrawn(ANA, None)


def test_nothing_hints_at_a_face_down_card_that_would_clear_its_column():
    lucky, unlucky = (table(ana=f"4 ? ? ?  7 ? ? ?  ?{card} ? ? ?", discard=[4]) for card in (4, 9))
    assert events_of(lucky, "ana", TakeDiscard(4)) == events_of(unlucky, "ana", TakeDiscard(4))
    for seat in ANA, BEN:
        assert view_of(play(lucky, "ana", TakeDiscard(4)), seat) == view_of(play(unlucky, "ana", TakeDiscard(4)), seat)


def test_a_view_holds_the_moves_of_its_own_seat_only():
    game = table(ana=OPENED, drawn=3)
    assert KeepDrawn(0) in view_of(game, ANA).legal_moves
    assert view_of(game, BEN).legal_moves == ()


def test_views_can_share_one_table():
    game = table(ana=OPENED)
    shared = table_of(game)
    assert view_of(game, ANA, shared).table is shared
    assert view_of(game, ANA, shared) == view_of(game, ANA)


def test_an_event_of_an_unknown_kind_is_shown_to_nobody():
    with pytest.raises(AssertionError):
        event_seen_by(object(), ANA)
