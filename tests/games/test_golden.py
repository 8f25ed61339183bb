"""What any release has stored opens whole, and can be played on."""

import json
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from skyjo.games.stored_format import FORMAT, decode_entry, decode_match, encode_entry, encode_match
from skyjo.v1 import event_pb2
from tests.games.golden.reading import answers
from tests.support.games import DRAW, kinds
from tests.support.local import local_api


@pytest.fixture(params=range(1, FORMAT + 1))
def stored_format(request):
    return request.param


@pytest.fixture
async def golden(request, stored_format, store_url, namespace):
    """The service on a store that holds the golden games, and what it answered when they were written."""
    folder = Path(__file__).with_name("golden") / f"format{stored_format}"
    kind = store_url.partition(":")[0]
    if kind == "sqlite":
        with closing(sqlite3.connect(store_url.removeprefix("sqlite:///"))) as db:
            db.executescript((folder / "sqlite.sql").read_text())
    else:
        with request.getfixturevalue("redis_server").client() as client:
            for verb, key, *words in json.loads((folder / "redis.json").read_text()):
                client.execute_command(verb, key.replace("skyjo", namespace, 1), *map(bytes.fromhex, words))
    async with local_api(store_url, namespace, scheduling=False) as api:
        yield api, json.loads((folder / f"{kind}-answers.json").read_text())


async def test_every_answer_is_what_it_was(golden):
    api, expected = golden
    assert await answers(api) == expected


async def test_the_golden_games_have_every_kind_of_event(golden):
    api, _ = golden
    events = (await api.ListEvents(game_id="finished", page_size=1000)).events
    assert set(kinds(events)) == {field.name for field in event_pb2.Event.DESCRIPTOR.oneofs_by_name["kind"].fields}


async def test_old_tokens_and_request_ids_still_hold(golden):
    api, expected = golden
    player = expected["game running ana"]["game"]["currentPlayerId"]
    seat = {"credential": expected[f"token running {player}"]["token"], "game_id": "running"}
    assert (await api.MakeMove(**seat, move=DRAW, request_id="the-draw")).duplicate
    assert (await api.MakeMove(**seat, move={"keep_drawn": 5})).game.version == 7


@pytest.mark.parametrize("stored_format", [FORMAT])
async def test_the_current_format_is_still_written_byte_for_byte(golden):
    store = golden[0].service.store
    for game_id in "running", "finished", "aborted":
        snapshot = (await store.load(game_id)).snapshot
        match = decode_match(game_id, snapshot)
        assert encode_match(match) == snapshot
        for version, line in enumerate(await store.read_log(game_id, 0, match.game.version), 1):
            assert encode_entry(match, decode_entry(match, version, line)) == line
