"""What is due next in any game, and which clocks an outage restarts."""

import pytest

from skyjo.engine import (
    Abort,
    EndReason,
    Leave,
    LeaveReason,
    Play,
    Rules,
    SetAway,
    SetPaused,
    Timeout,
    apply,
    legal_moves,
    table_of,
)
from skyjo.matches.outages import with_clocks_restarted
from skyjo.model.duties import Duty, bot_waiting_since, next_due, seats_to_notify
from skyjo.model.match import Match
from tests.engine.scenes import ANA, BEN, after, counted
from tests.support.random_matches import random_match
from tests.support.tables import OPENED, UNOPENED, table

IDLE_TTL = 1_000_000


def as_match(game):
    return Match("g", b"", b"", (), {}, False, 0, 0, game)


def change_for(due, game):
    match due.duty:
        case Duty.BOT_MOVE:
            return Play(due.seat, legal_moves(game, due.seat)[-1 if game.drawn is not None else 0])
        case Duty.TIMEOUT:
            return Timeout(due.seat)
        case Duty.AWAY_LEAVE:
            return Leave(due.seat, LeaveReason.AWAY)
    return Abort({Duty.NO_SHOW_ABORT: EndReason.NO_SHOW, Duty.IDLE_ABORT: EndReason.IDLE}[due.duty])


def do_next_duty(match):
    due = next_due(match, IDLE_TTL)
    now = max(due.at, match.updated_at)
    if due.duty is Duty.TURN_NOTICE:
        seats = seats_to_notify(match, now)
        assert seats
        return due.duty, match._replace(notified=(*match.notified, *seats))
    return due.duty, match._replace(game=apply(match.game, change_for(due, match.game), now)[0], updated_at=now)


def test_every_version_of_every_game_has_a_duty_that_the_rules_accept_and_duties_alone_end_it():
    done = set()
    for seed in range(60):
        running = [match for match, _ in random_match(seed)]
        assert next_due(running.pop(), IDLE_TTL).duty is Duty.RESULT
        done |= {do_next_duty(match)[0] for match in running}
        match = running[len(running) // 2]
        while not match.game.is_over:
            _, match = do_next_duty(match)
    assert done == set(Duty) - {Duty.RESULT, Duty.LENGTH_ABORT}


@pytest.mark.parametrize(("max_away", "duty"), [(IDLE_TTL - 1, Duty.AWAY_LEAVE), (IDLE_TTL + 1, Duty.IDLE_ABORT)])
def test_while_everyone_is_away_both_max_away_and_the_idle_abort_run(max_away, duty):
    game = after(table(ana=OPENED, bots=["ben"], rules=Rules(max_away=max_away)), SetAway(ANA, True))
    assert next_due(as_match(game), IDLE_TTL).duty is duty
    assert next_due(as_match(after(game, SetPaused(True))), IDLE_TTL).duty is Duty.IDLE_ABORT


@pytest.mark.parametrize(
    ("grid", "rule"),
    [(OPENED, "turn_timeout"), (UNOPENED, "opening_timeout"), (UNOPENED, "start_timeout"), (OPENED, "max_away")],
)
@pytest.mark.parametrize(
    ("started", "length", "is_restarted"),
    [(0, 1000, True), (49_999, 1000, True), (50_000, 1000, False), (0, 60_000, True), (0, 60_001, False)],
)
def test_an_outage_restarts_a_clock_that_began_before_its_end_and_runs_out_within_10_s_of_it(
    grid, rule, started, length, is_restarted
):
    game = table(ana=grid, rules=Rules(**{rule: length}))._replace(clock_started=started)
    game = after(game, SetAway(BEN, True), now=started)
    restarted = with_clocks_restarted(as_match(game), outage_end=50_000, now=70_000)
    assert (restarted is not None) == is_restarted
    if restarted:
        seen = table_of(restarted.game)
        assert (seen.version, seen.deadline or seen.return_deadlines[BEN]) == (game.version, 70_000 + length)
        assert with_clocks_restarted(restarted, outage_end=50_000, now=70_000 + length) is None


def test_an_outage_leaves_a_games_other_clock_alone():
    game = after(table(ana=OPENED, rules=Rules(turn_timeout=1000, max_away=900_000)), SetAway(BEN, True))
    seen = table_of(with_clocks_restarted(as_match(game), outage_end=5000, now=5000).game)
    assert (seen.deadline, seen.return_deadlines[BEN]) == (6000, 900_000)


def test_an_outage_within_a_rounds_break_restarts_the_openings_clock():
    game = counted(5, 8, rules=Rules(round_break=5000, opening_timeout=2000))
    assert table_of(with_clocks_restarted(as_match(game), outage_end=4000, now=7000).game).deadline == 14_000


@pytest.mark.parametrize(("first", "second"), [(ANA, BEN), (BEN, ANA)])
def test_whoever_went_away_first_still_leaves_first_after_a_pause_or_an_outage(first, second):
    game = after(
        after(table(ana=OPENED, rules=Rules(max_away=4000)), SetAway(first, True)), SetAway(second, True), now=9
    )
    paused = as_match(after(game, SetPaused(True), SetPaused(False), now=3000))
    for match in paused, with_clocks_restarted(as_match(game), outage_end=3000, now=3000):
        assert next_due(match, IDLE_TTL) == (7000, Duty.AWAY_LEAVE, first)


def test_a_bot_that_stands_in_gets_its_whole_delay():
    assert bot_waiting_since(as_match(table(ana=OPENED))._replace(updated_at=5), SetAway(ANA, True)) is None
