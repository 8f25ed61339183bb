"""A stored game that cannot be read is refused by name, left as it is, and harms no other."""

import sqlite3
from contextlib import closing
from zlib import crc32

import pytest

from skyjo.model.stored_format.layouts import LAYOUTS
from tests.support.api import refused
from tests.support.games import DRAW, deal, opened, seats
from tests.support.local import local_api
from tests.support.waiting import eventually

NEWER = b"%cfrom the future" % (max(LAYOUTS) + 1)
NEWER += crc32(NEWER).to_bytes(4)


@pytest.fixture
def client(redis_server):
    with redis_server.client() as client:
        yield client


def key(client, namespace, kind):
    (found,) = client.keys(f"{namespace}:*:{kind}:broken")
    return found


def dump(client, namespace):
    return {name: client.dump(name) for name in client.keys(f"{namespace}:*:broken")}


HARMS = {
    "a newer format": lambda client, game: client.set(game, b"a stamp." + NEWER),
    "a changed byte": lambda client, game: client.setrange(game, 200, b"\xc1"),
    "cut short": lambda client, game: client.set(game, b"abc"),
    "emptied": lambda client, game: client.set(game, b""),
    "another type": lambda client, game: client.delete(game) and client.hset(game, "a", "b"),
}


@pytest.mark.parametrize("harm", HARMS)
async def test_an_unreadable_game_can_only_be_deleted(redis_server, namespace, client, harm, caplog):
    async with local_api(redis_server.url, namespace, scheduling=False) as api:
        broken = await deal(api, "ana", "bot", game_id="broken")
        sound = await deal(api, "ana", "bot")
        HARMS[harm](client, key(client, namespace, "game"))
        before = dump(client, namespace)
        api.start_scheduling()
        for call in (
            broken.view(),
            broken.move("ana", {"reveal": 0}, request_id="r"),
            api.AbortGame(game_id="broken"),
            api.CreateGame(game_id="broken", players=seats("ana", "bot")),
        ):
            with refused("UNREADABLE_GAME") as caught:
                await call
            assert caught.value.status == "DATA_LOSS"
        assert ("newer release" in caught.value.message) == (harm == "a newer format")
        await sound.until(lambda view: view.version == 3)
        await eventually(lambda: "A game cannot go on" in caplog.text)
        assert [game.game_id for game in (await api.ListGames()).games] == [sound.id]
        assert dump(client, namespace) == before
        await api.DeleteGame(game_id="broken")
        assert not dump(client, namespace)
        assert await api.service.store.games.list_unretired("", 9) == [sound.id]


@pytest.mark.parametrize("harm", [lambda client, log: client.delete(log), lambda client, log: client.set(log, "x")])
async def test_a_game_that_lost_its_log_takes_no_more_moves(redis_server, namespace, client, harm):
    async with local_api(redis_server.url, namespace) as api:
        table = await opened(api, game_id="broken")
        harm(client, key(client, namespace, "log"))
        before = dump(client, namespace)
        for call in table.events(), table.move("ana", DRAW, request_id="r"):
            with refused("UNREADABLE_GAME"):
                await call
        assert dump(client, namespace) == before
        await api.DeleteGame(game_id="broken")
        assert not dump(client, namespace)


@pytest.mark.parametrize("snapshot", [NEWER, b"", "text", 7])
async def test_the_same_holds_on_sqlite(tmp_path, snapshot):
    async with local_api(f"sqlite:///{tmp_path}/skyjo.db") as api:
        broken, sound = await deal(api), await deal(api)
        with closing(sqlite3.connect(tmp_path / "skyjo.db")) as db, db:
            db.execute("UPDATE games SET snapshot = ? WHERE id = ?", (snapshot, broken.id))
        with refused("UNREADABLE_GAME"):
            await broken.view()
        await api.DeleteGame(game_id=broken.id)
        assert await api.service.store.games.list_unretired("", 9) == [sound.id]


async def test_a_bug_gives_an_id_that_finds_its_log_line_and_no_detail(tmp_path, monkeypatch, caplog):
    def fail(*_):
        raise KeyError("a hidden card")

    async with local_api(f"sqlite:///{tmp_path}/skyjo.db") as api:
        table = await deal(api)
        monkeypatch.setattr("skyjo.model.versions.apply", fail)
        with refused("INTERNAL") as caught:
            await table.move("ana", {"reveal": 0})
    (record,) = caplog.records
    assert record.fields["error_id"] == caught.value.metadata["error_id"]
    assert "hidden card" not in caught.value.message
