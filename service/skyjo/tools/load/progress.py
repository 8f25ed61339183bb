"""A load test's progress on standard error: a bar on a terminal, and a line now and then elsewhere."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager

from rich.console import Console
from rich.progress import BarColumn, Progress, TextColumn

from skyjo.tools.load.run import Run

_SECONDS_BETWEEN_LINES = 5


@contextmanager
def progress_display(run: Run) -> Iterator[Callable[[], None]]:
    """Shows the run's progress while the block lasts, and yields a function that refreshes it."""
    console = Console(stderr=True, markup=False, highlight=False, soft_wrap=True)
    columns = TextColumn("{task.description}"), BarColumn(20), TextColumn("{task.fields[figures]}")
    next_line_at = 0.0

    def update() -> None:
        nonlocal next_line_at
        figures = _figures(run)
        bar.update(task, description=run.stage, completed=run.tally.seconds, figures=figures)
        if bar.disable and run.tally.seconds > next_line_at:
            next_line_at += _SECONDS_BETWEEN_LINES
            console.print(f"{run.stage}: {figures}")

    with Progress(*columns, console=console, transient=True, disable=not console.is_interactive) as bar:
        task = bar.add_task(run.stage, total=run.plan.seconds, figures="")
        yield update


def _figures(run: Run) -> str:
    tally = run.tally
    if not tally.seconds:
        return ""
    rate, p99 = tally.moves / tally.seconds, 1000 * tally.latency.percentile(99)
    return f"{tally.seconds:.0f} s, {rate:,.0f} moves/s, p99 {p99:,.1f} ms, {tally.errors.total():,} errors"
