import math
import random
import time
from collections import Counter

import pytest

from skyjo.tools.load.client import Failure
from skyjo.tools.load.pace import Pace
from skyjo.tools.load.plan import Plan, Target
from skyjo.tools.load.report import Thresholds, as_text, report_of
from skyjo.tools.load.run import split_plan
from skyjo.tools.load.tally import Fault, Histogram, Tally

PLAN = Plan((Target.parse("127.0.0.1:1"),))
NO_THRESHOLDS = Thresholds()


def histogram(times):
    result = Histogram()
    for seconds in times:
        result.record(seconds)
    return result


def report(thresholds=NO_THRESHOLDS, **counts):
    """100 moves a second: p50 is 10 ms, p99 is 20 ms and p99.9 is 40 ms."""
    usual = {
        "latency": histogram([0.01] * 900 + [0.02] * 90 + [0.04] * 10),
        "watcher_delay": histogram([0.03]),
        "errors": Counter(OVERLOADED=2),
        "seconds": 10,
    }
    return report_of(PLAN, Tally(**usual | counts), thresholds)


@pytest.mark.parametrize("percent", [1, 50, 99, 99.9, 100])
def test_a_percentile_is_never_too_low_and_about_one_percent_too_high_at_most(percent):
    rng = random.Random(1)
    times = [rng.lognormvariate(-5, 1.5) for _ in range(5000)]
    merged = histogram(times[:100])
    merged.add(histogram(times[100:]))
    exact = sorted(times)[round(50 * percent) - 1]
    assert exact <= merged.percentile(percent) <= exact * math.exp(0.01)


@pytest.mark.parametrize(
    ("name", "met", "missed"),
    [
        ("min_rate", 100, 101),
        ("max_p50", 11, 9),
        ("max_p99", 21, 19),
        ("max_p999", 41, 39),
        ("max_watcher_p99", 31, 29),
        ("max_errors", 2, 0),
    ],
)
def test_a_missed_threshold_fails_the_run_by_name(name, met, missed):
    assert report(Thresholds(**{name: met}))["passed"]
    text = as_text(report(Thresholds(**{name: missed})))
    assert f"FAILED\n  --{name.replace('_', '-')} is {missed}, and it was " in text


@pytest.mark.parametrize("fault", Fault)
def test_any_fault_fails_the_run(fault):
    result = report(faults=Counter([fault]))
    assert (result["passed"], result["faults"][fault], len(result["failures"])) == (False, 1, 1)


def test_what_was_not_measured_does_not_pass():
    assert not report(latency=Histogram())["passed"]
    assert not report(Thresholds(max_watcher_p99=1000), watcher_delay=Histogram())["passed"]


@pytest.mark.parametrize(
    ("cpu_share", "lateness", "was_the_limit"), [(0.5, 0.003, False), (0.95, 0.001, True), (0.3, 0.008, True)]
)
def test_a_tester_that_fills_a_core_or_waits_for_one_says_so(cpu_share, lateness, was_the_limit):
    text = as_text(report(cpu_share=cpu_share, timer_lateness=histogram([lateness])))
    assert ("itself the limit" in text) == was_the_limit


def test_the_report_says_which_sessions_were_used():
    result = report_of(Plan((*PLAN.targets, Target.parse("http://127.0.0.1:1")), session=True), Tally(), NO_THRESHOLDS)
    assert (result["plan"]["session"], result["plan"]["session_json"]) == (True, False)
    assert "one over gRPC for each process and target; a WebSocket a seat, in protobuf" in as_text(result)
    assert "Sessions" not in as_text(report())


def test_a_servers_text_cannot_drive_the_terminal():
    assert str(Failure("A\x1b[2J", "b\x1b[2J\nc")) == "A??2J: b [2J c"


def test_processes_share_the_games_and_the_rate():
    parts = list(split_plan(Plan(PLAN.targets, games=10, processes=3, rate=100)))
    assert [(part.games, part.rate) for part in parts] == [(4, 40), (3, 30), (3, 30)]


async def test_no_move_is_sent_long_before_it_is_due_or_after_the_end():
    started, pace, moves = time.monotonic(), Pace(seconds=0.2, rate=50), 0
    while await pace.next_move() is not None:
        assert time.monotonic() - started >= moves / 50 - 0.005
        moves += 1
    assert 9 <= moves + pace.unsent <= 10


@pytest.mark.parametrize(
    ("text", "target"),
    [
        ("localhost:1", "grpc://localhost:1"),
        ("grpcs://[::1]:1/", "grpcs://[::1]:1"),
        ("HTTPS://localhost/skyjo/", "https://localhost/skyjo"),
    ],
)
def test_a_target_is_a_url_or_a_grpc_address(text, target):
    assert str(Target.parse(text)) == target
