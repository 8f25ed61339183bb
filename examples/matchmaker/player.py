"""A player who queues, gets a seat and plays it with random moves."""

import argparse
import json
import random
import sys
import time
from typing import Any
from urllib.error import HTTPError, URLError
from urllib.parse import quote
from urllib.request import Request, urlopen

from skyjo_client import Client, SkyjoError


def ask(verb: str, url: str) -> Any:
    try:
        with urlopen(Request(url, method=verb), timeout=60) as answer:
            return json.load(answer)
    except HTTPError as error:
        sys.exit(error.read().decode().strip())
    except URLError as error:
        sys.exit(f"The matchmaker does not answer: {error.reason}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.ArgumentDefaultsHelpFormatter)
    parser.add_argument("name")
    parser.add_argument("--matchmaker", default="http://127.0.0.1:8090", help="the matchmaker's URL")
    parser.add_argument("--server", default="localhost:50051", help="the game server's gRPC address")
    flags = parser.parse_args()

    ticket = ask("POST", f"{flags.matchmaker}/queue/{quote(flags.name, safe='')}")["ticket"]
    while (place := ask("GET", f"{flags.matchmaker}/tickets/{ticket}"))["state"] == "waiting":
        time.sleep(0.5)

    with Client(flags.server, place["token"]) as client:
        seat = client.seat(place["gameId"])
        for view in seat.turns():
            try:
                seat.move(random.choice(view.legal_moves))
            except SkyjoError as error:
                if error.reason not in ("NOT_YOUR_TURN", "STALE_VERSION", "GAME_OVER"):  # the turn timed out first
                    raise
        for standing in seat.view().outcome.standings:
            print(f"{standing.rank}. {standing.player_id}: {standing.total_score}")


if __name__ == "__main__":
    main()
