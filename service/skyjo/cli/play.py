"""`skyjo play`: plays in the terminal, against bots in this process or in a seat on a server."""

import secrets
from typing import Any

import click
from click.core import ParameterSource

from skyjo.cli._rules import checked_rules, rule_options
from skyjo.cli._terminal import connection_info_from, run_in_terminal, server_option
from skyjo.engine import BotLevel, Rules
from skyjo.engine.deal import MAX_PLAYERS
from skyjo.tools.terminal.local import LocalGame
from skyjo.tools.terminal.remote import RemoteGame

_PAUSE_MILLIS = 600


@click.command()
@click.argument("seat", metavar="[LINK | TOKEN]", required=False, envvar="SKYJO_TOKEN")
@server_option
@click.option(
    "--bot",
    "bots",
    type=click.Choice(BotLevel, case_sensitive=False),
    multiple=True,
    default=[BotLevel.NORMAL] * 2,
    help="Seat a bot; repeat for up to 7. Without it, two normal ones.",
)
@click.option("--seed", help="Any text, for the same cards again.")
@click.option("--fast", is_flag=True, help="Bots move without a pause.")
@rule_options
@click.pass_context
def play(
    context: click.Context,
    /,
    seat: str | None,
    server: str,
    bots: tuple[BotLevel, ...],
    seed: str | None,
    fast: bool,
    **options: Any,
) -> None:
    """Play in the terminal.

    With no argument, against bots, by the rules that the flags give, and no server is needed. With a seat's link (in
    quotes) or token, in that seat of a running game. Either can also be given in SKYJO_TOKEN, where other users of the
    machine cannot read it.
    """
    given = [
        " / ".join(parameter.opts)
        for parameter in context.command.params
        if context.get_parameter_source(str(parameter.name)) is ParameterSource.COMMANDLINE
        and isinstance(parameter, click.Option)
    ]
    if misplaced := [flag for flag in given if (flag == "--server") == (seat is None)]:
        use = "needs a seat's token" if seat is None else "is for a game against bots, not for a seat on a server"
        raise click.UsageError(f"{misplaced[0]} {use}.")
    if seat is None:
        if len(bots) >= MAX_PLAYERS:
            raise click.UsageError(f"--bot is given {len(bots)} times, but the table has room for {MAX_PLAYERS - 1}.")
        rules = checked_rules(Rules(**options, bot_delay=0 if fast else _PAUSE_MILLIS, hints=True))
        seed = seed.encode(errors="backslashreplace").decode() if seed else secrets.token_hex(32)
        run_in_terminal(LocalGame(bots, rules, seed), plays=True)
        return
    info = connection_info_from(seat, server)
    if info.token is None or info.token.seat is None:
        raise click.UsageError("Playing takes a seat's link or token. To follow this game, use skyjo watch.")
    run_in_terminal(RemoteGame(info), plays=True)
