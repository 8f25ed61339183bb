import secrets

from tests.support.api import refused
from tests.support.games import deal, result_of


async def games_of(api, player_id, page_size=0, **fields):
    ids, token = [], ""
    while True:
        page = await api.ListGames(player_id=player_id, page_size=page_size, page_token=token, **fields)
        ids += [game.game_id for game in page.games]
        if not (token := page.next_page_token):
            return sorted(ids)


async def test_pages_have_each_game_of_that_very_person_once(api):
    name = f"{{花}} *zoe-{secrets.token_hex(4)}"
    own = [await deal(api, *names) for names in [(name, "ben"), ("ben", "bot", name)] * 6]
    for alike in name + " ", name.upper(), name[:-1]:
        await deal(api, alike, "ben")
    for page_size in 0, 1, 5:
        assert await games_of(api, name, page_size) == sorted(table.id for table in own)


async def test_a_game_stays_while_its_player_is_away_and_goes_when_they_leave_or_it_ends(api):
    name, bot = secrets.token_hex(4), f"bot-{secrets.token_hex(4)}"
    away, left, aborted, deleted = [await deal(api, name, "ben", bot) for _ in range(4)]
    await api.SetAway(game_id=away.id, player_id=name, away=True)
    await api.LeaveGame(game_id=left.id, player_id=name)
    await api.AbortGame(game_id=aborted.id)
    await api.DeleteGame(game_id=deleted.id)
    await deal(api, game_id=deleted.id)
    assert (await games_of(api, name), await games_of(api, bot)) == ([away.id], [])
    await result_of(api, aborted.id)
    for page_size in 0, 1:
        assert await games_of(api, name, page_size, include_ended=True) == sorted([away.id, left.id, aborted.id])
    assert await games_of(api, bot, include_ended=True) == []


async def test_a_summary_has_each_seat_as_the_public_sees_it_but_for_the_grid(api):
    table = await deal(api, name := secrets.token_hex(4), "ben", rules={"time_bank": {"seconds": 600}})
    await table.move(name, {"reveal": 0})
    (summary,), players = (await api.ListGames(player_id=name)).games, (await table.view()).players
    for player in players:
        player.ClearField("grid")
    assert summary.players == players and players[1].deadline == summary.deadline
    await api.AbortGame(game_id=table.id)
    assert [player.display_name for player in (await result_of(api, table.id)).game.players] == [name, "ben"]


async def test_an_id_that_nobody_can_have_is_refused(api):
    with refused("INVALID_FIELD", field="player_id"):
        await api.ListGames(player_id="x" * 129)
    with refused("INVALID_FIELD", field="include_ended"):
        await api.ListGames(include_ended=True)
