"""`skyjo watch`: follows a game on a server, in the terminal."""

import click

from skyjo.cli._secrets import key_to_send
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
    run_in_terminal(RemoteGame(info, "" if info.token else key_to_send()), plays=False)
