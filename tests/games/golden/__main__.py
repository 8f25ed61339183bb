"""Writes the golden files of the newest stored format: `python -m tests.games.golden`.

Run it once, when that format is released, after `make promise-api`. First make `play` use all that the format adds.
The files of a released format never change.
"""

import asyncio
import json
import shutil
import sqlite3
import sys
import tempfile
from contextlib import closing
from pathlib import Path

from google.protobuf.json_format import MessageToDict

from skyjo.games.stored_format.layouts import LAYOUTS
from tests.games.golden.reading import answers
from tests.support.docs import ROOT
from tests.support.games import DRAW, deal
from tests.support.local import local_api
from tests.support.processes import RedisServer

CENTURY = 36_500 * 86_400_000


async def play(url):
    """A game with a card in hand, a finished one with every kind of event, and an aborted one."""
    async with local_api(url, finished_ttl=CENTURY) as api:
        running = await deal(api, "ana", "花", game_id="running", labels={"ladder": "gold"}, seed="golden")
        await running.open()
        await running.move((await running.view()).current_player_id, DRAW, request_id="the-draw")
        await api.IssueToken(game_id="running", player_id="ana", rotate=True)

        rules = {"max_rounds": 1, "opening_timeout": {"nanos": 10**8}, "doubling": "DOUBLING_ALWAYS", "hints": True}
        decks = [{"cards": [0] * 12}]
        finished = await deal(api, *"abcdefg", "bot", game_id="finished", rules=rules, decks=decks, seed="golden")
        await finished.until(lambda view: view.current_player_id)
        await api.LeaveGame(game_id="finished", player_id="g")
        await finished.play_out()

        await deal(api, game_id="aborted")
        await api.AbortGame(game_id="aborted")
        return {name: MessageToDict(answer) for name, answer in (await answers(api)).items()}


def dump(client, key):
    match client.type(key):
        case b"string":
            return [["SET", key, client.get(key)]]
        case b"list":
            return [["RPUSH", key, *client.lrange(key, 0, -1)]]
        case b"hash":
            return [["HSET", key, field, value] for field, value in client.hgetall(key).items()]
        case b"zset":
            return [["ZADD", key, b"%d" % score, name] for name, score in client.zrange(key, 0, -1, withscores=True)]
        case b"stream":
            return [["XADD", key, entry_id, b"r", fields[b"r"]] for entry_id, fields in client.xrange(key)]


def write(name, content):
    (folder / name).write_text(json.dumps(content, separators=(",", ":")) + "\n")


folder = Path(__file__).with_name(f"format{max(LAYOUTS)}")
if folder.exists():
    sys.exit(f"{folder.name} has its files already.")
folder.mkdir()
shutil.copy(ROOT / "tests" / "promised-api.binpb", folder / "api.binpb")
with tempfile.TemporaryDirectory() as scratch:
    write("sqlite-answers.json", asyncio.run(play(f"sqlite:///{scratch}/skyjo.db")))
    with closing(sqlite3.connect(f"{scratch}/skyjo.db")) as db:
        marks = [
            f"PRAGMA {name} = {db.execute(f'PRAGMA {name}').fetchone()[0]};"
            for name in ("application_id", "user_version")
        ]
        (folder / "sqlite.sql").write_text("\n".join([*marks, *db.iterdump(), ""]))
with RedisServer() as redis, redis.client() as client:
    write("redis-answers.json", asyncio.run(play(redis.url)))
    commands = [command for key in sorted(client.keys()) for command in dump(client, key)]
    write("redis.json", [[verb, key.decode(), *(word.hex() for word in words)] for verb, key, *words in commands])
