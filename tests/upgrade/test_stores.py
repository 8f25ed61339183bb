"""What an earlier release stored opens whole, and plays on."""

import itertools
import subprocess
import sys

from google.protobuf.json_format import MessageToJson

from tests.support.api import GrpcApi, refused
from tests.support.docs import ROOT
from tests.support.games import DRAW, deal, opened, result_of, seats
from tests.support.local import local_api
from tests.support.processes import Replica


async def everything_in(api, tables):
    answers = [await api.ListGames()]
    for table in tables:
        for player in "", *sorted(table.tokens):
            viewer = {"game_id": table.id, "player_id": player}
            answers += [await api.GetGame(**viewer), await api.ListEvents(**viewer), await api.IssueToken(**viewer)]
    return answers


async def test_games_tokens_request_ids_page_tokens_and_cursors_hold(release, store_url, running, as_released):
    old = running(release.replica(store=store_url))
    async with GrpcApi(old) as api:
        one_round = {"rules": {"max_rounds": 1}}
        holding = await opened(api, labels={"ladder": "gold"}, **one_round)
        drawn = await holding.move("ana", DRAW, request_id="the-draw")
        opening = await deal(api, "ana", "花", **one_round)
        replaced = opening.tokens["ana"]
        opening.tokens["ana"] = (await api.IssueToken(game_id=opening.id, player_id="ana", rotate=True)).token
        finished = await deal(api, "ana", "ben", "bot", **one_round)
        await api.LeaveGame(game_id=finished.id, player_id="ben")
        await finished.play_out()
        first_result = await result_of(api, finished.id)
        aborted = await deal(api)
        await api.AbortGame(game_id=aborted.id)
        second_result = await result_of(api, aborted.id)
        tables = holding, opening, finished, aborted
        before = await everything_in(api, tables)
        record = await api.GetRecord(game_id=finished.id)
        first_page = await api.ListGames(page_size=1)
    assert old.terminate() == 0

    async with GrpcApi(running(Replica(store=store_url))) as api:
        assert list(map(as_released, await everything_in(api, tables))) == list(map(as_released, before))
        assert as_released(await api.GetRecord(game_id=finished.id)) == as_released(record)
        assert as_released(await result_of(api, aborted.id, first_result.cursor)) == as_released(second_result)
        second_page = await api.ListGames(page_token=first_page.next_page_token)
        assert sorted(game.game_id for game in (*first_page.games, *second_page.games)) == sorted(
            [holding.id, opening.id]
        )
        assert [game.game_id for game in (await api.ListGames(player_id="花")).games] == [opening.id]
        assert [result.game.version for result in (await api.ListResults()).results][1:] == [2]
        then = (await api.GetGame(game_id=holding.id, player_id="ana", at_version=5)).game
        assert (then.version, then.current_player_id, then.HasField("drawn_card")) == (5, "ana", False)
        last_turn = await api.GetGame(game_id=finished.id, at_version=len(record.record.steps))
        assert last_turn.game.players[1].leave_reason and not last_turn.game.HasField("outcome")
        repeat = await holding.move("ana", DRAW, api, request_id="the-draw")
        assert repeat.duplicate and list(map(as_released, repeat.events)) == list(map(as_released, drawn.events))
        again = await api.CreateGame(game_id=opening.id, players=seats("ana", "花"), **one_round)
        assert dict(again.seat_tokens) == opening.tokens
        with refused("BAD_CREDENTIAL"):
            await api.GetGame(credential=replaced, game_id=opening.id)
        for table in holding, opening:
            table.api = api
            assert (await table.play_out()).outcome.winner_ids
            assert await result_of(api, table.id, second_result.cursor)
        records = record, await api.GetRecord(game_id=holding.id)
    for skyjo in [release.skyjo], [sys.executable, "-m", "skyjo"]:
        for each in records:
            assert b"verifies" in verify(skyjo, each)


async def test_replicas_of_both_releases_take_each_others_cursors(release, redis_url, running):
    async with GrpcApi(running(release.replica(store=redis_url))) as old, local_api(redis_url) as new:
        ids = []
        for api in old, new, new, old, old, new:
            ids.append((await deal(api)).id)
            await api.DeleteGame(game_id=ids[-1])
        for readers in (old, new), (new, old):
            cursor = ""
            for game_id, api in zip(ids, itertools.cycle(readers)):
                async with api.WatchResults(cursor=cursor) as results:
                    result = await anext(results)
                assert result.game.game_id == game_id
                cursor = result.cursor


async def test_an_sqlite_file_can_go_back_to_the_release_and_forward_again(release, running, tmp_path):
    url = f"sqlite:///{tmp_path}/skyjo.db"
    async with local_api(url) as new:
        await new.DeleteGame(game_id=(await deal(new, game_id="first")).id)
        first = await result_of(new, "first")
    replica = running(release.replica(store=url))
    async with GrpcApi(replica) as old:
        await old.DeleteGame(game_id=(await deal(old, game_id="second")).id)
        second = await result_of(old, "second")
        with refused("CURSOR_EXPIRED"):
            await result_of(old, "second", first.cursor)
    replica.kill()
    async with local_api(url) as new:
        await new.DeleteGame(game_id=(await deal(new, game_id="third")).id)
        assert await result_of(new, "second", first.cursor)
        assert await result_of(new, "third", second.cursor)


def verify(skyjo, record):
    return subprocess.check_output([*skyjo, "verify"], input=MessageToJson(record).encode())


async def test_bots_and_clocks_that_were_running_go_on(release, store_url, running):
    old = running(release.replica(store=store_url))
    async with GrpcApi(old) as api:
        bots = await deal(api, "bot1", "bot2", rules={"bot_delay": {"seconds": 2}})
        clock = await deal(api, rules={"opening_timeout": {"seconds": 2}, "max_timeouts": 1})
    old.kill()
    async with GrpcApi(running(Replica(store=store_url))) as api:
        version = (await bots.view(api=api)).version
        await bots.until(lambda view: view.version > version, api=api)
        assert all(player.forfeited for player in (await clock.until_over(api)).players)


def test_the_golden_files_of_a_release_are_as_it_had_them(release):
    released = list(release.folder.glob("tests/games/golden/format*/*"))
    changed = [file for file in released if (ROOT / file.relative_to(release.folder)).read_bytes() != file.read_bytes()]
    assert released and not changed
