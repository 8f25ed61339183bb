"""The main loop of `skyjo play` and `skyjo watch`. Blocking calls run in threads, and queue callbacks for the loop."""

import math
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from queue import Empty, SimpleQueue
from typing import TypeVar

from rich.text import Text

from skyjo.engine.names import printable
from skyjo.messages.text import own_seat, rules_of
from skyjo.tools.terminal.commands import (
    AWAY_PROMPT,
    Command,
    NotUnderstood,
    as_typed,
    question,
    read_command,
    why_no_move,
)
from skyjo.tools.terminal.drawing import Drawing, score_sheet
from skyjo.tools.terminal.event_text import describe_events
from skyjo.tools.terminal.help_text import help_text
from skyjo.tools.terminal.people_text import PAUSED, describe_changes
from skyjo.tools.terminal.screens import Screen
from skyjo.tools.terminal.source import Interruption, Refused, Source
from skyjo.tools.terminal.status import status_of
from skyjo.v1.game_pb2 import GameView, Move
from skyjo.v1.game_service_pb2 import WatchGameResponse

T = TypeVar("T")

_TICK_SECONDS = 0.25
_SLOW_CALL_SECONDS = 4
# These mean that the game changed while the person was typing. The stream will show the change.
_REFUSALS = {
    **dict.fromkeys(
        ["STALE_VERSION", "NOT_YOUR_TURN", "WRONG_PHASE", "GAME_OVER", "VERSION_AHEAD"],
        "That move is no longer possible.",
    ),
    "SEAT_IS_BOT": "A bot plays your seat.",
    "GAME_PAUSED": PAUSED,
}


class TerminalGame:
    """Joins a game to a screen: it shows each update and, if the person `plays`, carries out what they type."""

    def __init__(self, source: Source, screen: Screen, *, plays: bool) -> None:
        self._source = source
        self._screen = screen
        self._print = screen.console.print
        self._plays = plays
        self._inbox: SimpleQueue[Callable[[], object]] = SimpleQueue()
        self._latest = WatchGameResponse()  # the last message that had the table
        self._received_at = 0.0
        self._call_is_late_at = math.inf
        self._own_version = 0  # of the person's last change, which the stream may not have shown yet
        self._is_calling = self._is_reading = self._is_interrupted = self._is_done = False

    def run(self) -> None:
        """Runs until the game ends, or the person quits or leaves. Raises `Refused` if the game cannot be followed."""
        self._in_thread(self._follow, lambda _: None, _raise)
        while not self._is_done:
            with suppress(Empty):
                self._inbox.get(timeout=_TICK_SECONDS)()
            if self._inbox.empty():
                self._refresh()

    def _in_thread(
        self, work: Callable[[], T], on_result: Callable[[T], object], on_refused: Callable[[Refused], None]
    ) -> None:
        def run() -> None:
            try:
                self._inbox.put(partial(on_result, work()))
            except Refused as refusal:
                self._inbox.put(partial(on_refused, refusal))
            except Exception as error:
                self._inbox.put(partial(_raise, error))

        threading.Thread(target=run, daemon=True).start()

    def _follow(self) -> None:
        for update in self._source.follow():
            self._inbox.put(partial(self._on_update, update))

    def _on_update(self, update: WatchGameResponse | Interruption) -> None:
        if isinstance(update, Interruption):
            if not self._is_interrupted:
                self._warn(f"The connection is lost. {update.cause} Trying again...")
            self._is_interrupted, self._own_version = True, 0
            return
        if self._is_interrupted:
            self._is_interrupted = False
            self._print(Text("Connected again.", "green"))
        before = self._latest
        if update.HasField("game"):
            self._latest, self._received_at = update, time.monotonic()
        if self._view.HasField("outcome"):
            self._is_done = True
            self._screen.clear_table()
        for description in describe_events(update.events, self._view):
            if isinstance(description, Text):
                self._print(description)
            else:
                self._print(Drawing(self._screen.console, self._view).round_result(description))
        for sentence in describe_changes(before, self._latest):
            self._print(Text(sentence))
        if self._view.HasField("outcome"):
            self._print(score_sheet(self._view))

    @property
    def _view(self) -> GameView:
        return self._latest.game

    @property
    def _is_current(self) -> bool:
        """Says whether the table shows all that the person has done."""
        return not self._is_calling and self._view.version >= self._own_version

    def _prompt(self) -> Text | None:
        view = self._view
        if not (self._plays and self._is_current and (view.legal_moves or own_seat(view).away)):
            return None
        return Text.assemble((question(view) if view.legal_moves else AWAY_PROMPT, "bold"), ("  ? for help", "dim"))

    def _refresh(self) -> None:
        screen, view, prompt = self._screen, self._view, self._prompt()
        if self._is_done or not view.version:
            return
        if self._is_calling and not self._is_interrupted and time.monotonic() > self._call_is_late_at:
            self._call_is_late_at = math.inf
            self._warn("No answer yet. Still trying...")
        screen.show(view, status_of(self._latest, time.monotonic() - self._received_at), prompt)
        if not self._is_reading and (prompt is not None or screen.always_reads):
            self._is_reading = True
            self._in_thread(screen.read, self._on_input, _raise)

    def _on_input(self, typed: bytes) -> None:
        self._is_reading = False
        for line in self._screen.feed(typed):
            if line is None:
                self._is_done = True
                return
            try:
                self._run_command(read_command(line, self._view))
            except NotUnderstood as error:
                self._warn(str(error))
        self._refresh()

    def _run_command(self, command: Command | list[Move]) -> None:
        if command is Command.QUIT:
            self._is_done = True
        elif command is Command.HELP:
            self._print(help_text(rules_of(self._view)) if self._plays else "Type q to stop watching.")
        elif not command:
            pass
        elif not self._plays:
            self._warn("You are only watching.")
        elif command is Command.LEAVE:
            self._call(self._source.leave, self._on_left)
        elif not self._is_current:
            self._warn("What you typed last is still on its way.")
        elif command is Command.AWAY or command is Command.BACK:
            self._set_away(command is Command.AWAY)
        elif not self._view.legal_moves:
            self._warn(why_no_move(self._view))
        elif command is not Command.HINT:
            self._call(partial(self._play, command, self._view.version), self._on_changed)
        elif self._view.rules.hints:
            self._call(self._source.hint, lambda move: self._print(Text(f"Hint: {as_typed(move)}", "cyan")))
        else:
            self._warn("This game has no hints.")

    def _set_away(self, away: bool) -> None:
        seat = own_seat(self._view)
        if seat.forfeited:
            self._warn(why_no_move(self._view))
        elif seat.away == away:
            self._warn("You are already away." if away else "You are not away.")
        else:
            self._call(partial(self._source.set_away, away), self._on_changed)

    def _call(self, work: Callable[[], T], on_result: Callable[[T], object]) -> None:
        def on_answer(answer: T) -> None:
            self._is_calling = False
            on_result(answer)

        self._is_calling, self._call_is_late_at = True, time.monotonic() + _SLOW_CALL_SECONDS
        self._in_thread(work, on_answer, self._on_refused)

    def _play(self, moves: list[Move], seen_version: int) -> int:
        return max(self._source.play(move, seen_version) for move in moves)

    def _on_changed(self, version: int) -> None:
        self._own_version = version

    def _on_left(self, _: None) -> None:
        self._print("You have left the game.")
        self._is_done = True

    def _on_refused(self, refusal: Refused) -> None:
        self._is_calling = False
        self._warn(_REFUSALS.get(refusal.reason, str(refusal)))

    def _warn(self, text: str) -> None:
        self._print(Text(printable(text), "yellow"))


def _raise(error: Exception) -> None:
    raise error
