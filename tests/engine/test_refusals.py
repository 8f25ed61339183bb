"""Which answer a change gets when it is not allowed, and what the answer tells a person."""

import pytest

from skyjo.engine import (
    Abort,
    DiscardDrawn,
    Draw,
    EndReason,
    Fault,
    Invalid,
    KeepDrawn,
    Leave,
    Play,
    Reveal,
    Rules,
    TakeDiscard,
    Timeout,
    apply,
)
from tests.engine.scenes import ANA, BEN, counted, fault_of, refusal
from tests.support.tables import OPENED, UNOPENED, play, table

GAPPED = "- 1 2 ?  - 3 ? ?  - 4 5 6"
OPENING = table(ana=UNOPENED)
CHOOSING = table(ana=GAPPED)
HOLDING = table(ana=GAPPED, drawn=8)
FINISHED = counted(6, 8, rules=Rules(max_rounds=1))
ABORTED, _ = apply(HOLDING, Abort(EndReason.ABORTED_BY_HOST))
MOVES = [Reveal(3), Draw(), TakeDiscard(3), KeepDrawn(3), DiscardDrawn(3)]


@pytest.mark.parametrize(
    ("game", "moves", "advice"),
    [
        (OPENING, [Draw(), TakeDiscard(3), KeepDrawn(3), DiscardDrawn(3)], "send reveal"),
        (CHOOSING, [Reveal(3), KeepDrawn(3), DiscardDrawn(3)], "send draw or take_discard"),
        (HOLDING, [Reveal(3), Draw(), TakeDiscard(3)], "send keep_drawn or discard_drawn"),
    ],
)
def test_a_move_of_another_phase_is_refused_with_the_moves_of_this_one(game, moves, advice):
    for move in moves:
        refused = refusal(game, Play(ANA, move))
        assert refused.fault is Fault.WRONG_PHASE
        assert advice in str(refused)


def test_the_next_legal_move_works_after_a_refusal():
    assert fault_of(CHOOSING, "ana", KeepDrawn(3)) is Fault.WRONG_PHASE
    assert play(CHOOSING, "ana", Draw()).version == 2


@pytest.mark.parametrize(("game", "move"), [(CHOOSING, TakeDiscard), (HOLDING, KeepDrawn), (HOLDING, DiscardDrawn)])
@pytest.mark.parametrize("position", [0, 4, 8])
def test_no_move_is_made_on_a_cleared_position(game, move, position):
    assert fault_of(game, "ana", move(position)) is Fault.SLOT_CLEARED


def test_only_a_face_down_card_is_revealed_after_a_discard():
    assert fault_of(HOLDING, "ana", DiscardDrawn(1)) is Fault.CARD_FACE_UP


def test_a_wrong_position_is_answered_with_the_right_ones():
    assert "one of 3, 6, 7." in str(refusal(HOLDING, Play(ANA, DiscardDrawn(0))))
    assert "one of 1, 2, 3, 5, 6, 7, 9, 10, 11." in str(refusal(HOLDING, Play(ANA, KeepDrawn(0))))


def test_the_wrong_phase_is_named_before_the_wrong_position():
    assert fault_of(CHOOSING, "ana", KeepDrawn(0)) is Fault.WRONG_PHASE


@pytest.mark.parametrize("game", [OPENING, CHOOSING, HOLDING])
def test_any_move_out_of_turn_is_refused_with_whom_to_wait_for(game):
    for move in MOVES:
        refused = refusal(game, Play(BEN, move))
        assert refused.fault is Fault.NOT_YOUR_TURN
        assert "Wait for 'ana'" in str(refused)


def test_an_id_is_quoted_in_a_message_so_that_it_cannot_drive_a_terminal():
    game = table(**{"ana\x1b[2J\n": OPENED})
    assert str(refusal(game, Play(BEN, Draw()))).isprintable()


@pytest.mark.parametrize("game", [FINISHED, ABORTED])
def test_nothing_changes_a_game_that_is_over(game):
    aborts = [Abort(reason) for reason in (EndReason.ABORTED_BY_HOST, EndReason.IDLE, EndReason.MOVE_LIMIT)]
    for change in *(Play(ANA, move) for move in MOVES), Leave(ANA), Timeout(ANA), *aborts:
        assert refusal(game, change).fault is Fault.GAME_OVER


@pytest.mark.parametrize("game", [OPENING, CHOOSING, HOLDING, FINISHED])
@pytest.mark.parametrize(
    ("move", "name"),
    [(Reveal, "reveal"), (TakeDiscard, "take_discard"), (KeepDrawn, "keep_drawn"), (DiscardDrawn, "discard_drawn")],
)
def test_a_position_outside_the_grid_is_invalid_before_anything_else(game, move, name):
    for seat, position in (ANA, -1), (ANA, 12), (BEN, 12):
        with pytest.raises(Invalid, match=f"^move.{name} must be from 0 to 11, not {position}"):
            apply(game, Play(seat, move(position)))


@pytest.mark.parametrize("seat", [-1, 2])
def test_a_seat_that_the_table_does_not_have_is_invalid(seat):
    for change in Play(seat, Draw()), Leave(seat), Timeout(seat):
        with pytest.raises(Invalid, match=f"^seat must be from 0 to 1, not {seat}"):
            apply(CHOOSING, change)


@pytest.mark.parametrize("reason", [EndReason.TARGET_SCORE, EndReason.MAX_ROUNDS, EndReason.ABANDONED])
def test_an_abort_cannot_claim_an_end_that_only_play_leads_to(reason):
    with pytest.raises(Invalid, match=reason.name):
        apply(CHOOSING, Abort(reason))
