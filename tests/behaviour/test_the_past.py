import pytest

from tests.support.api import refused
from tests.support.games import DRAW, deal, opened


async def test_the_past_has_what_the_viewer_saw_then_with_its_text_and_without_clocks(api):
    table = await opened(api, rules={"turn_timeout": {"seconds": 600}, "presence": True})
    then = await table.move("ana", DRAW, include_text=True)
    await table.move("ana", {"keep_drawn": 2})
    await api.AbortGame(game_id=table.id)
    at_6 = {"game_id": table.id, "at_version": 6}
    past = await api.GetGame(credential=table.tokens["ana"], include_text=True, **at_6)
    then.game.ClearField("deadline")
    then.game.ClearField("server_time")
    assert (past.game, past.game.drawn_card) == (then.game, 10)
    assert list(past.text) == [line for line in then.text if not line.startswith("Time left")]
    assert not (past.HasField("presence") or past.HasField("summary"))
    for credential in table.tokens["ben"], table.spectator:
        assert not (await api.GetGame(credential=credential, **at_6)).game.HasField("drawn_card")
    summary = (await api.GetGame(**at_6)).summary
    assert (summary.version, summary.update_time, summary.waiting_for) == (6, then.events[0].time, ["ana"])
    assert not (summary.HasField("outcome") or summary.HasField("deadline"))


@pytest.mark.parametrize("name", ["GetGame", "SuggestMove"])
async def test_a_version_is_from_1_to_the_present(api, name):
    table = await deal(api)

    def call(version):
        return getattr(api, name)(game_id=table.id, player_id="ana", at_version=version)

    for version in 0, -1:
        with refused("INVALID_FIELD", field="at_version"):
            await call(version)
    for version in 2, 2**31 - 1:
        with refused("VERSION_AHEAD", version="1"):
            await call(version)
    await call(1)


async def test_a_seat_is_advised_on_a_past_decision_with_hints_or_once_the_game_is_over(api):
    with_hints, without = await opened(api, rules={"hints": True}), await opened(api)

    def suggest(table, player="ana", **fields):
        return api.SuggestMove(credential=table.tokens[player], game_id=table.id, **fields)

    then = await suggest(with_hints)
    await with_hints.move("ana", DRAW)
    assert await suggest(with_hints, at_version=5) == then != await suggest(with_hints)
    with refused("NOT_ALLOWED"):
        await suggest(without, at_version=5)
    await api.AbortGame(game_id=without.id)
    assert await suggest(without, at_version=5) == then
    with refused("NOT_ALLOWED"):
        await suggest(without)
    with refused("NOT_YOUR_TURN"):
        await suggest(without, "ben", at_version=5)
    with refused("GAME_OVER"):
        await suggest(without, at_version=6)
