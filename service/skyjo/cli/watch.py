import os
import re

import click

from skyjo.cli._terminal import connection_info_from, run_in_terminal, server_option
from skyjo.tools.terminal.remote import RemoteGame


@click.command()
@click.argument("game", metavar="LINK | TOKEN | GAME_ID", envvar="SKYJO_TOKEN")
@server_option
def watch(game: str, server: str) -> None:
    """Follow a running game in the terminal.

    Give a link (in quotes) or a token, here or in SKYJO_TOKEN. The host can give a game's id, with its key in
    SKYJO_API_KEY if the server has one.
    """
    info = connection_info_from(game, server)
    api_key = "" if info.token else os.environ.get("SKYJO_API_KEY", "").strip()
    if not re.fullmatch(r"[!-~]*", api_key):
        raise click.UsageError("SKYJO_API_KEY must be one key, of ASCII characters and no space.")
    run_in_terminal(RemoteGame(info, api_key), plays=False)
