"""A player who queues, gets a seat and plays it with random moves. Started again, it goes on with its game."""

import argparse
import contextlib
import json
import random
import sys
import time
from http import HTTPStatus
from typing import Any
from urllib.error import HTTPError
from urllib.parse import quote
from urllib.request import Request, urlopen

from skyjo_client import Client, SeatHandle, SkyjoError
from skyjo_client.v1 import EndReason, GameView

# The game changed while a call was on its way. The watch brings the new table.
TOO_LATE = "NOT_YOUR_TURN", "STALE_VERSION", "SEAT_IS_BOT", "GAME_PAUSED", "GAME_OVER"


def ask(verb: str, url: str) -> Any:
    try:
        with urlopen(Request(url, method=verb), timeout=60) as answer:
            return json.load(answer)
    except HTTPError as error:
        if error.code == HTTPStatus.CONFLICT:  # in the queue already, and the answer has that ticket
            return json.load(error)
        sys.exit(error.read().decode().strip())
    except OSError as error:
        sys.exit(f"The matchmaker does not answer: {getattr(error, 'reason', error)}")


def play(seat: SeatHandle, think: float) -> GameView:
    """Plays until the game is over or the seat is lost. It uses `watch`, as `turns` is silent for a player away."""
    version = 1
    for update in seat.watch():
        view = update.game
        if view.version < version:  # from before this player's last call, or a message with no table
            continue
        me = next(player for player in view.players if player.player_id == view.viewer_id)
        if me.forfeited or view.HasField("outcome"):
            break
        try:
            if me.away:
                version = seat.come_back().version
                print("Back from being away.", flush=True)
            elif view.legal_moves:
                time.sleep(think)
                version = seat.move(random.choice(view.legal_moves)).game.version
        except SkyjoError as error:
            if error.reason not in TOO_LATE:
                raise
    return view


def print_result(view: GameView) -> None:
    outcome = view.outcome
    if not view.HasField("outcome"):
        print("You have left this game, and the others play on.")
    elif outcome.reason == EndReason.END_REASON_NO_SHOW:
        print("Somebody did not come, so this game is not rated. You can queue again.")
    elif not outcome.winner_ids:
        print("This game was aborted, and is not rated.")
    else:
        for standing in outcome.standings:
            note = " (left)" if standing.leave_reason else ""
            print(f"{standing.rank}. {standing.player_id}: {standing.total_score}{note}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.ArgumentDefaultsHelpFormatter)
    parser.add_argument("name")
    parser.add_argument("--matchmaker", default="http://127.0.0.1:8090", help="the matchmaker's URL")
    parser.add_argument("--server", default="localhost:50051", help="the game server's gRPC address")
    parser.add_argument("--blitz", action="store_true", help="join the blitz queue")
    parser.add_argument("--think", type=float, default=0, help="seconds before each move")
    flags = parser.parse_args()
    if not 0 <= flags.think <= 3600:
        parser.error("argument --think: must be from 0 to 3600 seconds")

    queue = "blitz/queue" if flags.blitz else "queue"
    ticket = ask("POST", f"{flags.matchmaker}/{queue}/{quote(flags.name, safe='')}")["ticket"]
    if wait := ask("GET", f"{flags.matchmaker}/tickets/{ticket}").get("dodgeWait"):
        print(f"You dodged a game, and must wait for {wait} s.", flush=True)
    while (place := ask("GET", f"{flags.matchmaker}/tickets/{ticket}"))["state"] == "waiting":
        time.sleep(0.5)

    print(f"Seated in {place['gameId']}.", flush=True)
    try:
        with Client(flags.server, place["token"]) as client:
            print_result(play(client.seat(place["gameId"]), flags.think))
    except (SkyjoError, ValueError) as error:
        sys.exit(f"Cannot play on. {error}")


if __name__ == "__main__":
    with contextlib.suppress(KeyboardInterrupt):
        main()
