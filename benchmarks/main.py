"""`make bench`: measures the rows, and prints them as a Markdown table."""

import json
import math
import os
import platform
import re
import signal
import subprocess
import time
from contextlib import nullcontext
from importlib.metadata import version
from pathlib import Path

import click
import uvloop

from benchmarks.rig import TINY, Rig, Row, Size
from benchmarks.rows import ALL, NAMES, measures
from benchmarks.servers import Servers
from scripts.tools import tool
from skyjo.process import keep_pauses_short


@click.command()
@click.option("--only", default=",".join(ALL), show_default=True, help="The rows, separated by commas.")
@click.option("--rounds", type=click.IntRange(1, 40), help="How often each side of a ratio is measured.")
@click.option("--profile", is_flag=True, help="Also write the server's profile for each row, as .prof and .txt.")
@click.option("--tiny", is_flag=True, help="Only see that it works: the figures mean nothing.")
@click.option("--output", default="build/bench", type=click.Path(path_type=Path, resolve_path=True), show_default=True)
def main(only: str, rounds: int | None, profile: bool, tiny: bool, output: Path) -> None:
    names = only.split(",")
    if unknown := [name for name in names if name not in NAMES]:
        raise click.UsageError(f"--only: there is no row {unknown[0]!r}. Choose from {', '.join(NAMES)}.")
    size = TINY if tiny else Size()
    size = size._replace(rounds=rounds, timed_rounds=rounds) if rounds else size
    output.mkdir(parents=True, exist_ok=True)
    machine = _machine()
    keep_pauses_short()
    signal.signal(signal.SIGINT, signal.default_int_handler)  # a background job starts with it ignored
    signal.signal(signal.SIGTERM, lambda *_: signal.raise_signal(signal.SIGINT))  # so that the servers are stopped too
    rows = uvloop.run(_measure(names, size, output if profile else None, shares_servers=tiny))
    table = _table(rows, is_judged=not tiny) + f"\n\n{machine}"
    results = [row._asdict() | {"value": row.value, "met": None if tiny else row.meets(row.reach)} for row in rows]
    (output / "bench.md").write_text(table + "\n")
    (output / "bench.json").write_text(
        json.dumps({"machine": machine, "size": size._asdict(), "rows": results}, indent=2)
    )
    click.echo(f"\n{table}\n\nAlso in {os.path.relpath(output)}/, as bench.md and bench.json.")
    if empty := [row.title for row in rows if not (row.is_difference or 0 < row.value < math.inf)]:
        raise click.ClickException(f"Nothing was measured for: {'; '.join(empty)}")


async def _measure(names: list[str], size: Size, profiles: Path | None, shares_servers: bool) -> list[Row]:
    """Sharing saves the time that servers take to start, but what one row leaves behind changes the next's figures."""
    rows: list[Row] = []
    with Servers(can_profile=bool(profiles)) as shared:
        for name, measure in measures(names).items():
            started = time.monotonic()
            with nullcontext(shared) if shares_servers else Servers(can_profile=bool(profiles)) as servers:
                async with Rig(size, servers, profiles and profiles / f"{name}.prof") as rig:
                    measured = await measure(rig)
            for row in measured:
                seconds = time.monotonic() - started
                click.echo(f"{name} ({seconds:.0f} s): {_amount(row.value, row)}, {row.figures}", err=True)
            rows += measured
    return rows


def _table(rows: list[Row], is_judged: bool) -> str:
    lines = ["| | Measured | Rounds | Reach | Push toward | | Behind it |", "|---|--:|--:|--:|--:|---|---|"]
    for row in rows:
        spread = f"{min(row.samples):.2f} to {max(row.samples):.2f}" if len(row.samples) > 1 else ""
        verdict = "both met" if row.meets(row.push) else "met" if row.meets(row.reach) else "**missed**"
        targets = [_amount(target, row) if target else "" for target in (row.reach, row.push)]
        judged = verdict if is_judged and row.reach else ""
        cells = row.title, _amount(row.value, row), spread, *targets, judged, row.figures
        lines.append(f"| {' | '.join(cells)} |")
    return "\n".join(lines)


def _amount(value: float, row: Row) -> str:
    return f"{value:,.0f} B" if row.unit == "B" else f"{value:.2f}{row.unit}"


def _machine() -> str:
    cpuinfo = Path("/proc/cpuinfo")
    model = re.search(r"model name\s*: (.*)", cpuinfo.read_text()) if cpuinfo.exists() else None
    redis = subprocess.check_output([tool("redis-server"), "--version"], text=True).split()[2].removeprefix("v=")
    return (
        f"{model[1] if model else platform.machine()}, {os.cpu_count()} cores, {platform.system()},"
        f" load {os.getloadavg()[0]:.1f} before the run. Python {platform.python_version()},"
        f" grpcio {version('grpcio')}, Redis {redis}."
    )


if __name__ == "__main__":
    main()
