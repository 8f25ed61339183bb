"""A game against bots in this process. The person gets the same messages as from a server, and so no hidden card."""

import threading
from collections.abc import Iterator, Sequence
from contextlib import suppress
from queue import Empty, SimpleQueue

from skyjo.bots import choose_move
from skyjo.engine import BotLevel, Change, Event, Illegal, Leave, Phase, Play, Rules, Seat, apply, new_game, view_of
from skyjo.engine.legality import awaited_seats
from skyjo.messages.events import add_events
from skyjo.messages.requests import read_move
from skyjo.messages.values import move_message
from skyjo.model.match import Actor, Entry
from skyjo.tools.terminal.source import Refused, Source
from skyjo.tools.terminal.views import view_message
from skyjo.v1.game_pb2 import Move
from skyjo.v1.game_service_pb2 import WatchGameResponse

PERSON = 0
_BOT_NAMES = ["Ada", "Bruno", "Cleo", "Dario", "Elsa", "Felix", "Greta"]


class LocalGame(Source):
    """Runs the engine for one person, who has the first seat, and their bots."""

    def __init__(self, bots: Sequence[BotLevel], rules: Rules, seed: str) -> None:
        seats = [Seat("you", "You"), *(Seat(name, name, bot) for name, bot in zip(_BOT_NAMES, bots, strict=False))]
        self._lock = threading.Lock()
        self._updates: SimpleQueue[WatchGameResponse] = SimpleQueue()
        self._game, events = new_game(seats, rules, seed)
        self._publish(Actor.HOST, events)

    def follow(self) -> Iterator[WatchGameResponse]:
        """Yields every update, and makes a bot's move whenever none is waiting and the bots' delay has passed."""
        while True:
            game = self._game
            bots = [(seat, level) for seat in awaited_seats(game) if (level := game.players[seat].bot)]
            pause = 0 if game.phase is Phase.OPENING else game.rules.bot_delay / 1000
            try:
                message = self._updates.get(timeout=pause if bots else None)
            except Empty:
                seat, level = bots[0]
                with suppress(Refused):  # the person left while the bot was choosing
                    self._change(Actor.BOT, Play(seat, choose_move(level, view_of(game, seat))))
                continue
            yield message
            if message.game.HasField("outcome"):
                return

    def play(self, move: Move, seen_version: int) -> int:
        return self._change(Actor.PLAYER, Play(PERSON, read_move(move)))

    def hint(self) -> Move:
        return move_message(choose_move(BotLevel.EXPERT, view_of(self._game, PERSON)))

    def set_away(self, away: bool) -> int:
        raise Refused("There is no need: this game has no clock, and waits for you.")

    def leave(self) -> None:
        self._change(Actor.PLAYER, Leave(PERSON))

    def _change(self, actor: Actor, change: Change) -> int:
        with self._lock:
            try:
                game, events = apply(self._game, change)
            except Illegal as error:
                raise Refused(str(error), error.fault.name) from None
            self._game = game
            self._publish(actor, events)
            return game.version

    def _publish(self, actor: Actor, events: list[Event]) -> None:
        game = self._game
        message = WatchGameResponse(game=view_message(game, PERSON))
        add_events(message.events, [Entry(game.version, 0, actor, None, events)], game.players, PERSON)
        self._updates.put(message)
