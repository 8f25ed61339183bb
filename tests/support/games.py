"""Games played through the API."""

import secrets

from skyjo.v1 import game_pb2 as pb
from tests.support.waiting import eventually

DRAW = {"draw": {}}
# Ana's first two cards are the highest, so she starts. She then has a column 5, 5, 9, and a 5 tops the discard pile.
ANA = [12, 11, 5, 0, 1, 2, 5, 3, 4, 6, 9, 7]
BEN = [1, 2, 3, 4, 8, 8, 7, 6, 0, 0, -1, -2]
KNOWN_DECK = [{"cards": [*ANA, *BEN, 5, 10, 9, 8, 7]}]


def seats(*names):
    """A name that starts with "bot" is a normal bot's."""
    return [{"player_id": name, **({"bot": "BOT_LEVEL_NORMAL"} if name.startswith("bot") else {})} for name in names]


def kinds(events):
    return [event.WhichOneof("kind") for event in events]


def plainest_move(view):
    """Turns a card up in every turn, so that rounds are short."""
    return view.legal_moves[0 if view.phase == pb.PHASE_CHOOSING else -1]


class Table:
    """One game, with its tokens. Each call takes `api=` to go through another replica."""

    def __init__(self, api, created):
        self.api = api
        self.id = created.game.game_id
        self.tokens = dict(created.seat_tokens)
        self.spectator = created.spectator_token

    async def view(self, player="", api=None):
        return (await (api or self.api).GetGame(game_id=self.id, player_id=player)).game

    async def move(self, player, move, api=None, **fields):
        return await (api or self.api).MakeMove(credential=self.tokens[player], game_id=self.id, move=move, **fields)

    async def open(self):
        for player in self.players_in_order():
            for position in 0, 1:
                answer = await self.move(player, {"reveal": position})
        return answer.game

    def players_in_order(self):
        return sorted(self.tokens, key=self.tokens.get)

    async def step(self, api=None, **fields):
        """Makes the plainest move of a person who has one. None if nobody has."""
        current = (await self.view(api=api)).current_player_id
        for player in [current] if current else self.players_in_order():
            if (view := await self.view(player, api)).legal_moves:
                return await self.move(player, plainest_move(view), api, **fields)
        return None

    async def play_out(self):
        """Plays for the people until the game is over, and returns the public view."""

        async def is_over():
            while await self.step():
                pass
            return (await self.view()).HasField("outcome")

        await eventually(is_over)
        return await self.view()

    async def until(self, condition, player="", api=None):
        async def view_if_met():
            view = await self.view(player, api)
            return view if condition(view) else None

        return await eventually(view_if_met)

    async def until_over(self, api=None):
        return await self.until(lambda view: view.HasField("outcome"), api=api)

    async def events(self, player="", api=None):
        events = []
        while True:
            after = events[-1].version if events else 0
            page = await (api or self.api).ListEvents(game_id=self.id, player_id=player, after_version=after)
            events += page.events
            if not page.has_more:
                return events


async def deal(api, *names, **fields):
    """Ana and Ben, unless others are named."""
    fields.setdefault("game_id", f"game-{secrets.token_hex(6)}")
    return Table(api, await api.CreateGame(players=seats(*names or ("ana", "ben")), **fields))


async def opened(api, **fields):
    """The known deck at version 5, with Ana to play."""
    table = await deal(api, decks=KNOWN_DECK, **fields)
    await table.open()
    return table


async def result_of(api, game_id, cursor=""):
    async with api.WatchResults(cursor=cursor) as results:
        async for result in results:
            if result.game.game_id == game_id:
                return result
    raise AssertionError("the feed ended")
