"""What `play` and `watch` share."""

import signal
import sys

import click

from skyjo.engine.names import printable
from skyjo.tools.terminal.connection_info import DEFAULT_SERVER, ConnectionInfo, read_connection_info
from skyjo.tools.terminal.screens import open_screen
from skyjo.tools.terminal.source import Refused, Source
from skyjo.tools.terminal.terminal_game import TerminalGame

_INTERRUPTED = 128 + signal.SIGINT
_ADVICE = {
    "BAD_CREDENTIAL": "The server does not take this token or key: it is wrong or replaced, or the game is gone.",
}

server_option = click.option(
    "--server",
    metavar="URL",
    default=DEFAULT_SERVER,
    show_default=True,
    help="The server's HTTP address. A link names its own.",
)


def connection_info_from(text: str, server: str) -> ConnectionInfo:
    """Reads a link, a token or a game id, and raises a usage error if it or the server's address is not valid."""
    try:
        return read_connection_info(text, server)
    except ValueError as error:
        raise click.UsageError(str(error)) from None


def run_in_terminal(source: Source, *, plays: bool) -> None:
    """Plays or watches a game on this terminal. Ctrl-C or SIGTERM exits with 130, and a refusal to follow it with 1."""
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # so that the terminal is restored
    try:
        with open_screen() as screen:
            TerminalGame(source, screen, plays=plays).run()
    except KeyboardInterrupt:
        sys.exit(_INTERRUPTED)
    except Refused as refusal:
        raise click.ClickException(_ADVICE.get(refusal.reason) or printable(str(refusal))) from None
