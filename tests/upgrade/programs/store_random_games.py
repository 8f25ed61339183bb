"""Plays a release's random games with its engine. Prints a line a game: each version's snapshot and entry, in hex."""

import sys

from skyjo.games.match import Actor, Entry, Match
from skyjo.games.stored_format import encode_entry, encode_match
from tests.support.random_games import START, random_game

for seed in range(int(sys.argv[1])):
    for game, change, events, now in random_game(seed):
        match = Match("g", b"uid", b"secret", (), {}, True, START, now, game)
        is_bots = hasattr(change, "move") and game.players[change.seat].bot
        entry = Entry(game.version, now, Actor.BOT if is_bots else Actor.HOST, change, events)
        print(encode_match(match).hex(), encode_entry(match, entry).hex(), sep=":", end=" ")
    print()
