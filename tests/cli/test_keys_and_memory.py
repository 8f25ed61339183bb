import pytest

from tests.cli.test_serve import skyjo
from tests.support.api import GrpcApi, refused
from tests.support.games import deal
from tests.support.processes import API_KEY, READ_KEY, Replica


@pytest.mark.parametrize(
    "variables",
    [
        {"SKYJO_READ_KEYS": "hunter2"},
        {"SKYJO_READ_KEYS": API_KEY, "SKYJO_API_KEYS": API_KEY},
        {"SKYJO_READ_KEYS": READ_KEY, "SKYJO_NO_AUTH": 1},
    ],
)
def test_a_bad_read_key_stops_the_start_and_is_not_shown(tmp_path, variables):
    ended = skyjo("serve", cwd=tmp_path, **variables)
    assert ended.returncode == 2 and "SKYJO_READ_KEYS" in ended.stderr
    assert variables["SKYJO_READ_KEYS"] not in ended.stderr


async def test_with_read_keys_alone_nobody_is_the_host(running, tmp_path):
    (tmp_path / "keys").write_text(f"{READ_KEY}\r\n", encoding="utf-8-sig")
    async with GrpcApi(running(Replica(api_keys=None, read_keys_file=tmp_path / "keys"))) as api:
        assert not (await api.ListGames(credential=READ_KEY)).games
        with refused("BAD_CREDENTIAL"):
            await deal(api, credential=None)


async def test_a_store_in_memory_plays_a_game_and_leaves_nothing(running):
    replica = running(Replica(store="memory://"))
    async with GrpcApi(replica) as api:
        await (await deal(api, "bot1", "bot2", rules={"max_rounds": 1})).until_over()
        await deal(api)
    assert replica.terminate() == 0
    assert [file.name for file in replica.folder.iterdir()] == ["output"]
    async with GrpcApi(replica.start()) as api:
        assert not ((await api.ListGames()).games or (await api.ListResults()).results)
