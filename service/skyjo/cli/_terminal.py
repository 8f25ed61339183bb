"""What `play` and `watch` share."""

import signal
import sys

import click

from skyjo.games.text import printable
from skyjo.tools.terminal.invitation import DEFAULT_SERVER, Invitation, read_invitation
from skyjo.tools.terminal.screens import open_screen
from skyjo.tools.terminal.sitting import Sitting
from skyjo.tools.terminal.source import Refused, Source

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


def invitation_from(text: str, server: str) -> Invitation:
    try:
        return read_invitation(text, server)
    except ValueError as error:
        raise click.UsageError(str(error)) from None


def sit_down(source: Source, *, plays: bool) -> None:
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # so that the terminal is put back as it was
    try:
        with open_screen() as screen:
            Sitting(source, screen, plays=plays).run()
    except KeyboardInterrupt:
        sys.exit(_INTERRUPTED)
    except Refused as refusal:
        raise click.ClickException(_ADVICE.get(refusal.reason) or printable(str(refusal))) from None
