"""The gate enforces access by itself, whatever a handler does."""

from contextlib import nullcontext

import pytest

from skyjo.api.access import Access
from skyjo.api.calls import CALLS, Call
from skyjo.engine import Leave
from skyjo.model.credentials import HOST
from skyjo.model.refusals import Refusal
from skyjo.v1.game_service_pb2 import LeaveGameResponse
from tests.support.api import refused
from tests.support.games import deal
from tests.support.local import local_api


@pytest.mark.parametrize(
    ("access", "allowed"),
    [(Access.HOST, []), (Access.SEAT, ["seat"]), (Access.VIEWER, ["seat", "spectator"])],
)
async def test_a_handler_that_checks_nothing_is_reached_only_as_declared(tmp_path, monkeypatch, access, allowed):
    async def checks_nothing(*_):
        return LeaveGameResponse()

    monkeypatch.setitem(CALLS, "LeaveGame", Call(access, checks_nothing))
    async with local_api(f"sqlite:///{tmp_path}/skyjo.db") as api:
        table, other = await deal(api), await deal(api)
        await api.LeaveGame(game_id=table.id, player_id="ana")
        for holder, token in ("seat", table.tokens["ana"]), ("spectator", table.spectator):
            with nullcontext() if holder in allowed else refused("NOT_ALLOWED"):
                await api.LeaveGame(credential=token, game_id=table.id)
        for token in f"seat0.{'0' * 32}.{table.id}", other.tokens["ana"]:
            with refused("BAD_CREDENTIAL"):
                await api.LeaveGame(credential=token, game_id=table.id)


async def test_access_to_one_game_does_not_pass_to_the_next_with_its_id(tmp_path):
    async with local_api(f"sqlite:///{tmp_path}/skyjo.db") as api:
        first = await deal(api)
        before = await api.service.matches.load(HOST, first.id)
        await api.DeleteGame(game_id=first.id)
        second = await deal(api, "cleo", "dev", game_id=first.id)
        with pytest.raises(Refusal, match="There is no game"):
            await api.service.matches.change(HOST, before, lambda _: Leave(0))
        assert (await second.view()).version == 1
