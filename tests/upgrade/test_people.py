"""Format 1 has no place for why a player left, so a migration works that out."""

from skyjo.v1 import game_pb2 as pb
from tests.support.api import GrpcApi
from tests.support.games import deal, result_of
from tests.support.processes import Replica
from tests.upgrade.old_store import ready


async def game_with_both_reasons(api):
    """Ben leaves by two timeouts in a row. Ana has had as many, but resigns. Then the bots move for both."""
    rules = {"turn_timeout": {"seconds": 1}, "max_timeouts": 2}
    table = await deal(api, "ana", "ben", "cleo", "dev", rules=rules, seed="reasons")
    await table.until(lambda view: view.current_player_id)  # everyone times out in the opening
    ana_moves = iter([True, False, True])
    while True:
        view = await table.until(lambda view: view.current_player_id != "ben" or view.players[1].forfeited)
        if view.current_player_id in ("cleo", "dev"):
            await table.move(view.current_player_id, {"take_discard": 0})
        elif view.current_player_id == "ana" and not view.players[0].forfeited:
            moves = next(ana_moves, None)
            if moves is None:
                await api.LeaveGame(game_id=table.id, player_id="ana")
                await table.until(lambda view: view.current_player_id == "cleo")
                await api.AbortGame(game_id=table.id)
                return table
            if moves:
                await table.move("ana", {"take_discard": 0})
            await table.until(lambda later, view=view: later.version > view.version)


async def test_both_reasons_for_leaving_are_found_in_an_old_game(release, store_url, running):
    async with GrpcApi(old := running(release.replica(store=store_url))) as api:
        table = await game_with_both_reasons(api)
        standings = (await result_of(api, table.id)).game.outcome.standings
        assert [standing.timeouts for standing in standings][:2] == [2, 2]
    old.kill()
    async with GrpcApi(await ready(running(Replica(store=store_url)))) as api:
        view, result = await table.view(api=api), (await result_of(api, table.id)).game
        left = {e.player_id: e.player_left.reason for e in await table.events(api=api) if e.HasField("player_left")}
        steps = (await api.GetRecord(game_id=table.id)).record.steps
    expected = {"ana": pb.LEAVE_REASON_RESIGNED, "ben": pb.LEAVE_REASON_TIMEOUTS}
    for players in view.players, view.outcome.standings, result.outcome.standings:
        assert {player.player_id: player.leave_reason for player in players if player.leave_reason} == expected
    assert (left, result.version) == (expected, view.version)
    assert [step.leave.reason for step in steps if step.HasField("leave")] == [pb.LEAVE_REASON_RESIGNED]


async def test_the_result_of_a_deleted_game_still_tells_who_resigned(release, store_url, running):
    async with GrpcApi(old := running(release.replica(store=store_url))) as api:
        table = await deal(api)
        await api.LeaveGame(game_id=table.id, player_id="ben")
        await api.DeleteGame(game_id=table.id)
    old.kill()
    async with GrpcApi(await ready(running(Replica(store=store_url)))) as api:
        standings = (await result_of(api, table.id)).game.outcome.standings
    assert [standing.leave_reason for standing in standings] == [0, pb.LEAVE_REASON_RESIGNED]
