"""Reads a stretch of a game's history, a few versions in each step."""

from collections.abc import Callable, Sequence

from skyjo.matches.repository import Matches
from skyjo.model.credentials import Caller
from skyjo.model.match import Entry, Match
from skyjo.pacing.long_answers import Step
from skyjo.pacing.pacer import batches

VERSIONS_PER_STEP = 16
_VERSIONS_PER_READ = 32 * VERSIONS_PER_STEP

Take = Callable[[Sequence[Entry]], object]


async def take_in_steps(entries: Sequence[Entry], step: Step, take: Take) -> None:
    for some in batches(entries, VERSIONS_PER_STEP):
        await step()
        take(some)


async def read_in_steps(
    matches: Matches, caller: Caller, match: Match, versions: range, step: Step, take: Take
) -> None:
    """Hands the entries of `versions` to `take`, in order."""
    for first in range(0, len(versions), _VERSIONS_PER_READ):
        to_read = versions[first : first + _VERSIONS_PER_READ]
        lines = await matches.store.read_log(match.id, to_read[0] - 1, to_read[-1])
        for start in range(0, len(to_read), VERSIONS_PER_STEP):
            await step()
            part = slice(start, start + VERSIONS_PER_STEP)
            take(await matches.decode_log(caller, match, to_read[part], lines[part]))
