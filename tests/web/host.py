"""The host of the tests' games, and the players who have no browser."""

import httpx

from tests.support.processes import API_KEY
from tests.support.waiting import WAIT_SECONDS, wait_until


def person(name):
    return {"playerId": name.lower(), "displayName": name}


def bot(name):
    return person(name) | {"bot": "BOT_LEVEL_NORMAL"}


def stacked(*grids, then):
    """A deck that deals these grids. `then` is the first discard, and the draw pile from its top."""
    return [{"cards": [card for grid in grids for card in grid] + then}]


class Game:
    def __init__(self, server, players=None, *, game_id=None, api_key=API_KEY, **fields):
        """Creates a game, or with `game_id` takes one that a page has made."""
        self.server = server
        self._headers = {"authorization": f"Bearer {api_key}"} if api_key else {}
        self.id = game_id or self.send("POST", "/v1/games", json={"players": players, **fields})["game"]["gameId"]

    def send(self, verb, path, **request):
        with httpx.Client(headers=self._headers, timeout=WAIT_SECONDS, trust_env=False, verify=False) as client:
            response = client.request(verb, self.server.http + path, **request)
        assert response.is_success, response.text
        return response.json()

    def get(self, suffix="", **query):
        return self.send("GET", f"/v1/games/{self.id}{suffix}", params=query)

    def post(self, suffix, **body):
        return self.send("POST", f"/v1/games/{self.id}{suffix}", json=body)

    def view(self, player=""):
        return self.get(playerId=player)["game"]

    def link(self, player=""):
        token = self.post(":issueToken", playerId=player)["token"]
        return f"{self.server.http}/#game={self.id}&token={token}"

    def move(self, player, **move):
        return self.post("/moves", playerId=player, move=move)["game"]

    def open(self, *players):
        for player in players:
            self.move(player, reveal=0)
            self.move(player, reveal=1)

    def turn_up(self, player, *positions):
        for position in positions:
            self.move(player, draw={})
            self.move(player, discardDrawn=position)

    def play_until(self, player, condition):
        """Plays the one person's seat as a bot would, and returns the first view of theirs that fits."""
        while not condition(view := wait_until(lambda: self.view_to_act_on(player))):
            self.move(player, **self.get(":suggestMove", playerId=player, level="BOT_LEVEL_NORMAL")["move"])
        return view

    def has_moved_since(self, view):
        """Whether a person has, with their own token."""
        events = self.get("/events", afterVersion=view["version"])["events"]
        return any(event["actor"] == "ACTOR_PLAYER" for event in events)

    def view_to_act_on(self, player):
        view = self.view(player)
        return view if view["legalMoves"] or "outcome" in view else None
