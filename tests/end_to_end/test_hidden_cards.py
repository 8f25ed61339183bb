"""Two games that differ only in cards that a viewer never saw look the same in the past, the feeds and the webhooks."""

import json
import re
from random import Random

from google.protobuf.json_format import MessageToDict

from skyjo.engine import Clearing, Play, Rules, Seat, apply, awaited_seats, legal_moves, new_game
from skyjo.engine.cards import DECK
from skyjo.messages.values import move_message
from tests.support.games import deal
from tests.support.local_server import local_server
from tests.support.random_games import permute_hidden
from tests.support.waiting import eventually
from tests.support.webhook_receiver import Receiver

NAMES = "ana", "ben", "cy"
SMALLER_GRID = {"rows": 2, "columns": 3, "opening_cards": 3, "clearing": Clearing.COLUMNS_AND_ROWS}
DIFFERS_ANYWAY = re.compile(r"twin-\d-[ab]|[0-9a-f]{32}|\d{4}-\d\d-\d\dT[\d:.]+Z|(?<=\"cursor\": \")\d+")


def twins(rng, viewer, rules):
    """Two whole decks, and moves that show the viewer no card in which they differ. A drawn card is held at the end."""
    deck = tuple(rng.sample(DECK, len(DECK)))
    game, plays = new_game([Seat(name, name) for name in NAMES], Rules(**rules), "seed", [deck])[0], []
    while len(plays) < 20 or game.drawn is None:
        seat = rng.choice(awaited_seats(game))
        moves = legal_moves(game, seat)
        plays.append(Play(seat, rng.choice([moves[0], rng.choice(moves)])))
        game, _ = apply(game, plays[-1])
    assert game.round == 1
    other = permute_hidden(game, viewer, rng)
    seen = deck[len(game.dealt) : -len(game.draw_pile) - 1]
    return (deck, (*other.dealt, *seen, other.drawn, *other.draw_pile)), plays


async def all_that_is_told(api, receiver, game_id, rules, deck, plays, viewer):
    table = await deal(api, *NAMES, game_id=game_id, rules=rules, seed="seed", decks=[{"cards": deck}], notify_after={})
    for play in plays:
        await table.move(NAMES[play.seat], move_message(play.move))
    last = (await api.AbortGame(game_id=game_id)).game.version
    look = {"game_id": game_id, "player_id": "" if viewer is None else NAMES[viewer]}
    answers = [await api.GetGame(at_version=version, include_text=True, **look) for version in range(1, last + 1)]
    answers += [await api.SuggestMove(at_version=a.game.version, **look) for a in answers[:] if a.game.legal_moves]
    await eventually(lambda: any(data["game"]["gameId"] == game_id for data in receiver.messages("game.ended")))
    entries = [*(await api.ListTurns(page_size=1000)).turns, *(await api.ListResults()).results]
    await eventually(lambda: len(receiver.accepted) == len(entries))
    answers += [entry for entry in entries if entry.game.game_id == game_id]
    bodies = [request.message for request in receiver.accepted if game_id.encode() in request.body]
    assert len(bodies) > len(NAMES) + 1
    return sorted(DIFFERS_ANYWAY.sub("", json.dumps(each)) for each in (*map(MessageToDict, answers), *bodies))


async def test_permuting_the_hidden_cards_changes_nothing_in_the_past_the_feeds_or_the_webhooks(running):
    receiver = running(Receiver())
    async with local_server("memory://", "skyjo", **receiver.local_settings) as server:
        cases = (None, {}), (0, {}), (1, {}), (2, {}), (1, SMALLER_GRID)
        for number, (viewer, rules) in enumerate(cases):
            (deck, other), plays = twins(Random(number), viewer, rules)
            first = await all_that_is_told(server.api, receiver, f"twin-{number}-a", rules, deck, plays, viewer)
            second = await all_that_is_told(server.api, receiver, f"twin-{number}-b", rules, other, plays, viewer)
            assert deck != other and first == second
