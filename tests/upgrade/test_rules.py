"""The rules that a release has are played and stored as it did. A game with any other is closed to it."""

import subprocess

from skyjo.engine import Play, Seat, apply, new_game
from skyjo.games.stored_format import decode_entry, decode_match, encode_entry, encode_match
from tests.support.api import GrpcApi, refused
from tests.support.games import deal
from tests.support.processes import Replica, environment
from tests.upgrade.releases import PROGRAMS

RANDOM_GAMES = 100
HOUSE_RULES = {
    "rows": 2,
    "columns": 3,
    "opening_cards": 1,
    "clearing": "CLEARING_COLUMNS_AND_ROWS",
    "closer_multiplier": 3,
    "closer_points": 10,
}


def games_stored_by(release):
    command = [release.skyjo.with_name("python"), PROGRAMS / "store_random_games.py", str(RANDOM_GAMES)]
    lines = subprocess.check_output(command, env=environment(PYTHONPATH=release.folder), text=True).splitlines()
    return [[tuple(map(bytes.fromhex, version.split(":"))) for version in line.split()] for line in lines]


def as_1_0_left_it(game, change):
    """The one difference: 1.0 let a bot's move end the run of timeouts of the player who had left its seat.

    The run is now kept, since format 1 has no other sign of why they left.
    """
    if isinstance(change, Play) and (player := game.players[change.seat]).left_version is not None:
        return game.with_player(change.seat, player._replace(timeouts_in_a_row=0))
    return game


def test_its_random_games_give_the_same_events_and_stored_bytes(release):
    games = games_stored_by(release)
    assert len(games) == RANDOM_GAMES
    for versions in games:
        match = decode_match("g", versions[0][0])
        seats = [Seat(player.id, player.name, player.bot) for player in match.game.players]
        game, events = new_game(seats, match.game.rules, match.game.seed, match.game.stacks, match.created_at)
        for version, (snapshot, line) in enumerate(versions, 1):
            entry = decode_entry(match, version, line)
            if entry.change is not None:
                game, events = apply(game, entry.change, entry.time)
            game = as_1_0_left_it(game, entry.change)
            assert events == entry.events
            assert encode_entry(match, entry._replace(events=events)) == line
            assert encode_match(match._replace(game=game, updated_at=entry.time)) == snapshot


async def test_a_game_with_any_house_rule_is_unreadable_to_1_0_and_left_alone(release, redis_url, running):
    replicas = running(release.replica(store=redis_url)), running(Replica(store=redis_url))
    async with GrpcApi(replicas[0]) as old, GrpcApi(replicas[1]) as new:
        for rule, value in HOUSE_RULES.items():
            table = await deal(new, rules={rule: value})
            for call in old.GetGame, old.ListEvents, old.AbortGame:
                with refused("UNREADABLE_GAME"):
                    await call(game_id=table.id)
            with refused("UNREADABLE_GAME"):
                await table.move("ana", {"reveal": 0}, old)
            assert (await table.move("ana", {"reveal": 0})).game.version == 2
