from typing import BinaryIO

import click

from skyjo.engine.names import printable
from skyjo.tools.terminal.drawing import score_sheet
from skyjo.tools.terminal.screens import new_console
from skyjo.tools.terminal.views import view_message
from skyjo.tools.verify.replay import Discrepancy
from skyjo.tools.verify.replay import verify as replay
from skyjo.tools.verify.saved_record import MAX_BYTES, NotARecord, read_record


class _Unreadable(click.ClickException):
    exit_code = 2


@click.command()
@click.argument("file", type=click.File("rb"), default="-")
@click.option("--commitment", metavar="HEX", help="The seedCommitment that you saw at the start of the game.")
def verify(file: BinaryIO, commitment: str | None) -> None:
    """Check a game's record, offline.

    FILE holds the answer of GetRecord; without it, or with -, standard input does. Checks the seed against its
    commitment, every step, and the outcome. Exits 0 with the score sheet, 1 with the first fault, or 2 if there is
    no record to check.
    """
    if file.isatty():
        raise click.UsageError("Name a file, or pipe a record in.")
    try:
        record, unknown = read_record(file.read(MAX_BYTES + 1))
    except NotARecord as error:
        raise _Unreadable(printable(f"{getattr(file, 'name', '<stdin>')} {error}")) from None
    if unknown:
        click.echo(printable(f"Warning: what this release does not know is not checked. {unknown}"), err=True)
    try:
        game = replay(record, commitment and commitment.strip())
    except Discrepancy as error:
        raise click.ClickException(printable(f"The record does not verify. {error}")) from None
    console = new_console()
    console.print(printable(f"Game {record.game_id} verifies: its seed, {len(record.steps)} steps and its outcome."))
    console.print(f"Commitment: {record.seed_commitment}", soft_wrap=True)
    if record.custom_deal:
        console.print("The host chose the seed or stacked a deck, and so could know hidden cards.", style="yellow")
    console.print(score_sheet(view_message(game, None)))
