"""A stream or a session that is open: how it is kept alive, and how it is ended from outside."""

import asyncio
from dataclasses import dataclass

from skyjo.model.refusals import Refusal
from skyjo.units import SECOND

# A quiet event stream or session is sent something this often, so that no proxy takes it for dead.
HEARTBEAT_INTERVAL = 15 * SECOND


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
