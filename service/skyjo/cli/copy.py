"""`skyjo copy`: copies every game and both feeds from one store to another."""

import asyncio
import signal
import sys

import click

from skyjo.cli._settings import Setting
from skyjo.cli._settings import namespace as read_namespace
from skyjo.engine.names import printable
from skyjo.settings import Settings
from skyjo.store.errors import StoreError
from skyjo.tools.copy.progress import Display
from skyjo.tools.copy.report import Fate, Report
from skyjo.tools.copy.run import copy_store

_GO_ON = "Run the same command again to go on."


@click.command(context_settings={"allow_extra_args": True})
@click.option(
    "--from",
    "source",
    cls=Setting,
    metavar="URL",
    required=True,
    envvar="SKYJO_COPY_FROM",
    show_envvar=True,
    help="The store to read, as for serve --store. It is never changed.",
)
@click.option(
    "--to",
    "destination",
    cls=Setting,
    metavar="URL",
    required=True,
    envvar="SKYJO_COPY_TO",
    show_envvar=True,
    help="The store to write. It may have games of its own.",
)
@click.option(
    "--namespace",
    cls=Setting,
    metavar="NAME",
    type=read_namespace,
    default=Settings().namespace,
    envvar="SKYJO_NAMESPACE",
    show_envvar=True,
    show_default=True,
    help="Prefix of every Redis key, in both stores.",
)
def copy(source: str, destination: str, namespace: str) -> None:
    """Copy every game and both feeds to another store.

    Stop the servers of both stores first. Tokens, request ids and uids keep working. An interrupted copy can be run
    again, and a different game with the same id is never overwritten. Exits 0 if everything is in the destination.
    Put a URL that has a password in its environment variable: every user of the machine can read a flag.
    """
    if click.get_current_context().args:  # click's own message would repeat them, password and all
        raise click.UsageError("Give each URL after its flag: --from URL --to URL.")
    report, display = Report(), Display()
    try:
        with display.bar:
            asyncio.run(copy_store(source, destination, namespace, report, display))
    except KeyboardInterrupt:
        display.note(f"Interrupted. {_GO_ON}")
        sys.exit(128 + signal.SIGINT)
    except StoreError as error:
        advice = "Nothing was copied." if report.game_count is None else _GO_ON
        raise click.ClickException(printable(f"{str(error).rstrip('.')}. {advice}")) from None
    finally:
        for line in report.summary():
            click.echo(line)
    if report.game_count == 0:
        hint = "" if source.startswith("sqlite:") else f" under the namespace {namespace!r}"
        display.note(f"Warning: the source has no games{hint}.")
    if report.games[Fate.NOT_COPIED]:
        raise click.ClickException("The games named above were not copied. Everything else was.")
