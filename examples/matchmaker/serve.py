"""A matchmaker for a Skyjo server. It reads the server's API key, if it has one, from SKYJO_API_KEY."""

import argparse
import contextlib
import logging
import os
import sqlite3
import sys
import threading
from collections.abc import Callable
from pathlib import Path

from ledger import DAY, Ledger
from lobby import open_lobby
from matchmaker import Matchmaker
from referee import Referee
from rules import queue_rules
from skyjo_client import Client, SkyjoError


def seconds_between(least: float, most: float) -> Callable[[str], float]:
    """A clock that the server would refuse shows at the start, and not at the first match."""

    def seconds(text: str) -> float:
        if not least <= float(text) <= most:
            raise argparse.ArgumentTypeError(f"must be from {least} to {most} seconds")
        return float(text)

    return seconds


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.ArgumentDefaultsHelpFormatter)
    parser.add_argument("--server", default="localhost:50051", help="the game server's gRPC address")
    parser.add_argument("--port", type=int, default=8090, help="where players reach the matchmaker, on loopback")
    parser.add_argument("--ledger", type=Path, default=Path("matchmaker.db"), help="its SQLite file")
    parser.add_argument("--seats", type=int, choices=range(2, 9), default=4, help="players at a table")
    parser.add_argument("--patience", type=float, default=10, help="seconds before bots fill a table")
    clock = seconds_between(0.1, 7 * DAY)
    parser.add_argument("--start-timeout", type=clock, default=30, help="seconds to come and reveal a first card")
    parser.add_argument("--turn-timeout", type=clock, default=60, help="seconds for a turn, except in blitz")
    parser.add_argument("--max-away", type=clock, default=120, help="seconds for a player who is away to come back")
    parser.add_argument("--round-break", type=seconds_between(0, 600), default=10, help="seconds to read a count")
    parser.add_argument("--bank", type=clock, default=180, help="a blitz player's seconds for the whole game")
    parser.add_argument("--increment", type=seconds_between(0, 600), default=2, help="seconds that a blitz turn adds")
    parser.add_argument("--dodge-wait", type=seconds_between(0, DAY), default=300, help="seconds that a dodge costs")
    flags = parser.parse_args()
    rules = queue_rules(
        start_timeout=flags.start_timeout,
        turn_timeout=flags.turn_timeout,
        max_away=flags.max_away,
        round_break=flags.round_break,
        bank=flags.bank,
        increment=flags.increment,
    )
    logging.basicConfig(level=logging.INFO, format="%(message)s")

    try:
        host = Client(flags.server, os.environ.get("SKYJO_API_KEY", "").strip() or None)
        host.list_games(page_size=1)  # a wrong address or key shows now, and not at the first match
        ledger = Ledger(flags.ledger)
        referee = Referee(host, ledger, rules, flags.dodge_wait)
        matchmaker = Matchmaker(host, ledger, referee, flags.seats, flags.patience, rules)
        lobby = open_lobby(matchmaker, flags.port)
    except (SkyjoError, OSError, OverflowError, ValueError, sqlite3.Error) as error:
        sys.exit(f"The matchmaker cannot start. {error}")

    jobs = lobby.serve_forever, matchmaker.deal_games, matchmaker.update_ratings, referee.patrol
    threads = [threading.Thread(target=job, daemon=True) for job in jobs]
    for thread in threads:
        thread.start()
    logging.info("The matchmaker is at http://127.0.0.1:%d", lobby.server_port)
    while all(thread.is_alive() for thread in threads):
        threads[0].join(1)
    sys.exit("A part of the matchmaker failed. It is safe to start it again.")


if __name__ == "__main__":
    with contextlib.suppress(KeyboardInterrupt):
        main()
