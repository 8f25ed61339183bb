"""Plays Ana's seat with a release's Python or TypeScript client, as tests/upgrade/test_clients.py describes."""

import os
import sys
from contextlib import closing

from skyjo_client import Client

from tests.clients.javascript import Bridge


def play(connect, address, game_id):
    with closing(connect(address, os.environ["SKYJO_API_KEY"])) as client:
        seat = client.seat(game_id, "ana")
        for update in seat.watch():
            for event in update.events:
                if event.WhichOneof("kind") is None:
                    print("unknown", event.version)
            if update.game.legal_moves:
                seat.move(update.game.legal_moves[-1])


form, *arguments = sys.argv[1:]
if form == "python":
    play(Client, *arguments)
else:
    with Bridge().in_node(form) as bridge:
        play(bridge.connect, *arguments)
