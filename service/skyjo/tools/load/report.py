"""The result of a load test, as data and as text. The data is the public JSON."""

from collections.abc import Iterator
from typing import Any, NamedTuple

from skyjo.tools.load.plan import Plan, Target
from skyjo.tools.load.tally import Fault, Histogram, Tally

Report = dict[str, Any]

_PLAN_FIELDS = "games", "seats", "watchers", "processes", "seconds", "rate", "session", "session_json"
_CLOCK_FIELDS = "time_bank_ms", "time_increment_ms"
_PERCENTILES = {"p50": 50, "p99": 99, "p99.9": 99.9, "max": 100}
_BUSY_CPU_SHARE = 0.85
_TIMER_SLACK_SECONDS = 0.002

_FAULTS = {
    Fault.LOST_MOVES: "Moves that were acknowledged and are not in their game's record",
    Fault.DOUBLED_MOVES: "Moves in a record more often than they were made",
    Fault.WRONG_ANSWERS: "Answers that do not follow from the moves made",
    Fault.FAILED_MOVES: "Moves that were refused, or never answered",
    Fault.TIMED_OUT_GAMES: "Games in which a player used up --time-bank before the tester moved",
    Fault.FAILED_DEALS: "Games that could not be created",
    Fault.STREAM_GAPS: "Gaps, repeats or missing ends in streams",
    Fault.UNCHECKED_GAMES: "Games whose record could not be read",
    Fault.UNDELETED_GAMES: "Games that could not be deleted",
}


class Thresholds(NamedTuple):
    """Holds the limits that a run must keep to pass, named as their flags are. Times are in milliseconds."""

    min_rate: float | None = None
    max_p50: float | None = None
    max_p99: float | None = None
    max_p999: float | None = None
    max_watcher_p99: float | None = None
    max_errors: int | None = None


def report_of(plan: Plan, tally: Tally, thresholds: Thresholds, was_interrupted: bool = False) -> Report:
    """Builds the report that `--json` prints, with the verdict and the reason for each failure."""
    report: Report = {
        "plan": {
            "targets": [str(target) for target in plan.targets],
            **{name: getattr(plan, name) for name in _PLAN_FIELDS + _CLOCK_FIELDS},
        },
        "interrupted": was_interrupted,
        "seconds": round(tally.seconds, 3),
        "moves": tally.moves,
        "moves_per_second": round(tally.moves / tally.seconds, 1) if tally.seconds else 0,
        "unsent_moves": tally.unsent_moves,
        "latency_ms": _percentiles(tally.latency),
        "watcher_delay_ms": _percentiles(tally.watcher_delay),
        "errors": dict(tally.errors.most_common()),
        "games_checked": tally.games,
        "faults": {fault.value: tally.faults[fault] for fault in Fault},
        "tester": {
            "cpu_share": round(tally.cpu_share, 2),
            "lateness_ms": _percentiles(tally.timer_lateness),
            "was_the_limit": _was_the_limit(tally),
        },
    }
    failures = list(_failures(report, thresholds))
    return report | {"failures": failures, "passed": not failures and not was_interrupted}


def _percentiles(times: Histogram) -> dict[str, float] | None:
    return {name: round(1000 * times.percentile(at), 2) for name, at in _PERCENTILES.items()} if times else None


def _was_the_limit(tally: Tally) -> bool:
    """Says whether the tester used nearly a whole core, or its timers were late by over half the median latency."""
    lateness = tally.timer_lateness.percentile(50)
    return tally.cpu_share >= _BUSY_CPU_SHARE or lateness > max(_TIMER_SLACK_SECONDS, tally.latency.percentile(50) / 2)


def _failures(report: Report, thresholds: Thresholds) -> Iterator[str]:
    if not report["moves"]:
        yield "No move was made."
    for fault, meaning in _FAULTS.items():
        if count := report["faults"][fault]:
            yield f"{meaning}: {count:,}."
    latency, delay = report["latency_ms"] or {}, report["watcher_delay_ms"] or {}
    measured = {
        "min_rate": report["moves_per_second"],
        "max_p50": latency.get("p50"),
        "max_p99": latency.get("p99"),
        "max_p999": latency.get("p99.9"),
        "max_watcher_p99": delay.get("p99"),
        "max_errors": sum(report["errors"].values()),
    }
    for name, limit in thresholds._asdict().items():
        value = measured[name]
        if limit is not None and (value is None or (value < limit if name.startswith("min") else value > limit)):
            found = "nothing was measured" if value is None else f"it was {value:,}"
            yield f"--{name.replace('_', '-')} is {limit:,g}, and {found}."


def as_text(report: Report) -> str:
    """Lays a report out for a person: the figures, then the verdict and its reasons."""
    errors = ", ".join(f"{reason} {count:,}" for reason, count in report["errors"].items())
    checks = "failed" if any(report["faults"].values()) else "no move lost or doubled, all deleted"
    lines = {
        "Sessions": report["plan"]["session"] and _sessions(report["plan"]),
        "Moves": f"{report['moves']:,} in {report['seconds']:.1f} s, {report['moves_per_second']:,.0f} a second",
        "Not sent": report["unsent_moves"] and f"{report['unsent_moves']:,} came due while every game was waiting",
        "Latency": _times(report["latency_ms"]),
        "Watchers know": _times(report["watcher_delay_ms"]),
        "Errors": errors or "none",
        "Checks": f"{report['games_checked']:,} games: {checks}",
        "Tester": f"{report['tester']['cpu_share']:.0%} of a core in its busiest process",
    }
    text = [f"{name:<15}{line}" for name, line in lines.items() if line]
    if report["tester"]["was_the_limit"]:
        text.append("The tester was itself the limit: the server may be faster. Give it more --processes, and cores.")
    verdict = "PASSED" if report["passed"] else "INTERRUPTED" if report["interrupted"] else "FAILED"
    return "\n".join([*text, verdict, *(f"  {failure}" for failure in report["failures"])])


def _sessions(plan: dict[str, Any]) -> str:
    over_http = f"a WebSocket a seat, in {'JSON' if plan['session_json'] else 'protobuf'}"
    over_grpc = "one over gRPC for each process and target"
    return "; ".join(dict.fromkeys(over_grpc if Target.parse(text).is_grpc else over_http for text in plan["targets"]))


def _times(percentiles: dict[str, float] | None) -> str:
    return "   ".join(f"{name} {millis:,.1f} ms" for name, millis in (percentiles or {}).items())
