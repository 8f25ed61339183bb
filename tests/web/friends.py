"""A table that is dealt in the lobby, and played by clicks."""

import re
from urllib.parse import parse_qs, urlsplit

from playwright.sync_api import expect

from tests.support.waiting import wait_until
from tests.web.host import Game

FACES = {"SLOT_STATE_FACE_DOWN": "back", "SLOT_STATE_CLEARED": "none"}


def deal_for_friends(host, *names):
    """Up to three people. Bots keep the seats that are left."""
    for seat, name in enumerate(names, start=1):
        host.page.get_by_label(f"Name of seat {seat}").fill(name)
        host.page.get_by_label(f"Who plays seat {seat}").select_option(label="Person")
    host.button("Deal the cards").click()


def game_of(visitor, server, api_key=None):
    """The game that a page has open."""
    expect(visitor.page).to_have_url(re.compile("#game="))
    return Game(server, game_id=parse_qs(urlsplit(visitor.page.url).fragment)["game"][0], api_key=api_key)


def play(game, people, moves=None):
    """Until the round is counted, or for so many moves. The server's hints say what to click."""

    def next_view():
        views = [game.view(player) for player in people]
        return next((view for view in views if view["legalMoves"] or "outcome" in view), None)

    round_played = game.view()["round"]
    while moves != 0 and (view := wait_until(next_view))["round"] == round_played and "outcome" not in view:
        player = view["viewerId"]
        people[player].make(game.get(":suggestMove", playerId=player, level="BOT_LEVEL_EASY")["move"])
        wait_until(lambda before=view: game.has_moved_since(before))
        moves = moves and moves - 1


def shows(visitor, view):
    return all(
        visitor.faces(player["displayName"]) == [slot.get("value", FACES.get(slot["state"])) for slot in player["grid"]]
        for player in view["players"]
    )
