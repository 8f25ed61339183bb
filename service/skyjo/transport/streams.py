"""A stream or a session that is open, and how it is ended from outside."""

import asyncio
from dataclasses import dataclass

from skyjo.model.refusals import Refusal


@dataclass(eq=False)
class Stream:
    """Its handler runs inside `scope`, which `end` makes run out."""

    scope: asyncio.Timeout
    ended_by: Refusal | None = None

    def end(self, refusal: Refusal) -> None:
        """Interrupts the handler with this refusal, also while it waits for a slow reader."""
        if self.ended_by is None:
            self.ended_by = refusal
            self.scope.reschedule(0)
