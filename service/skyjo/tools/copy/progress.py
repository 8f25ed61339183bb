"""A copy's progress on standard error: a bar on a terminal, and a line now and then elsewhere."""

import time

from rich.console import Console
from rich.progress import BarColumn, Progress, TextColumn

from skyjo.engine.names import printable

_SECONDS_BETWEEN_LINES = 2


class Display:
    """Shows how far a copy is, and its warnings."""

    def __init__(self) -> None:
        self._console = console = Console(stderr=True, markup=False, emoji=False, highlight=False, soft_wrap=True)
        columns = BarColumn(20), TextColumn("{task.description}")
        self.bar = Progress(*columns, console=console, transient=True, disable=not console.is_interactive)
        self._stage = ""
        self._next_line_at = 0.0

    def progress(self, stage: str, done: int, total: int | None = None) -> None:
        """Shows how much of a stage is done."""
        text = f"Copying {stage}: {done:,}" + ("" if total is None else f" of {total:,}")
        if stage != self._stage:
            self._stage, self._next_line_at = stage, 0.0
            for task in self.bar.task_ids:
                self.bar.remove_task(task)
            self.bar.add_task(text, total=total)
        self.bar.update(self.bar.task_ids[0], description=text, completed=done)
        if self.bar.disable and time.monotonic() >= self._next_line_at:
            self._next_line_at = time.monotonic() + _SECONDS_BETWEEN_LINES
            self._console.print(text)

    def note(self, text: str) -> None:
        """Prints a line above the bar."""
        self._console.print(printable(text))
