"""What the terminal prints for a drawn table, with no process."""

import io

from rich.console import Console
from rich.text import Text

from skyjo.engine import apply
from skyjo.messages.events import add_events
from skyjo.model.match import Actor, Entry
from skyjo.tools.terminal.drawing import Drawing
from skyjo.tools.terminal.event_text import describe_events
from skyjo.tools.terminal.views import view_message
from skyjo.v1.game_service_pb2 import WatchGameResponse


def printed(draw, width=80, height=24):
    console = Console(file=io.StringIO(), width=width, height=height, force_terminal=True, color_system="256")
    console.print(draw(console))
    return Text.from_ansi(console.file.getvalue()).plain


def described(game, change, viewer=1, actor=Actor.HOST):
    game, events = apply(game, change, now=1000)
    message = WatchGameResponse(game=view_message(game, viewer))
    add_events(message.events, [Entry(game.version, 0, actor, change, events)], game.players, viewer)
    return [
        each.plain
        if isinstance(each, Text)
        else printed(lambda console: Drawing(console, message.game).round_result(each))  # noqa: B023
        for each in describe_events(message.events, message.game)
    ]
