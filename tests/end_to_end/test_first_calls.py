"""What a new process does, and logs, when each call comes for the first time."""

import json
import sys

import pytest

from tests.support.api import GrpcApi, HttpApi, refused
from tests.support.games import opened
from tests.support.processes import Replica


@pytest.fixture(scope="module")
def replica():
    with Replica(skyjo=(sys.executable, "-X", "importtime", "-m", "skyjo")) as replica:
        yield replica


@pytest.mark.parametrize("transport", [GrpcApi, HttpApi])
async def test_no_call_waits_for_an_import(replica, transport):
    async with transport(replica) as api:
        table = await opened(api, include_text=True)
        await api.SuggestMove(game_id=table.id, player_id="ana", level="BOT_LEVEL_EXPERT")
        async with api.WatchGame(game_id=table.id, after_version=0) as messages:
            await anext(messages)
        with refused("GAME_NOT_OVER"):
            await api.GetRecord(game_id=table.id)
    before, _, after = replica.output.partition("Deal a game:")
    assert "| numpy" in before.replace("  ", "")
    assert "import time:" not in after


async def test_what_the_host_does_to_a_game_is_logged_once_with_its_id(replica):
    async with GrpcApi(replica) as api:
        game = {"game_id": (await opened(api)).id}
        for call, fields in [
            (api.IssueToken, {"player_id": "ben"}),
            *[(api.SetPaused, {"paused": paused}) for paused in (True, True, False)],
            *[(api.LeaveGame, {"player_id": "ben", "remove": True})] * 2,
            *[(api.IssueToken, {"player_id": player, "rotate": True}) for player in ("ana", "")],
            *[(api.AbortGame, {})] * 2,
            *[(api.DeleteGame, {})] * 2,
        ]:
            await call(**game, **fields)
    lines = [json.loads(line) for line in replica.output.splitlines() if game["game_id"] in line]
    assert {(line["level"], line["game_id"]) for line in lines} == {("info", game["game_id"])}
    assert [(line["message"], line.get("seat")) for line in lines] == [
        ("Game paused", None),
        ("Game resumed", None),
        ("Player removed", 1),
        ("Token replaced", 0),
        ("Token replaced", None),
        ("Game aborted", None),
        ("Game deleted", None),
    ]
