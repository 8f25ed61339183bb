"""Names in every script, as callers get them."""

from tests.support.api import refused
from tests.support.names import AS_WRITTEN, BLANK


async def test_a_name_that_shows_nothing_counts_as_empty(api):
    ids = list("abcdefgh")
    # These are stored as they were given, just as release 1.0 stored them.
    blank = [{"player_id": each, "display_name": name} for each, name in zip(ids, BLANK, strict=False)]
    for players in blank, blank, [{"player_id": each} for each in ids]:
        created = await api.CreateGame(game_id="blank", players=players)
        assert [player.display_name for player in created.game.players] == ids
    await api.AbortGame(game_id="blank")
    assert [seat.display_name for seat in (await api.GetRecord(game_id="blank")).record.players] == ids


async def test_a_refusal_quotes_a_name_as_written(api):
    person, bot, stranger = AS_WRITTEN[0], AS_WRITTEN[3], AS_WRITTEN[4]
    players = [{"player_id": person}, {"player_id": bot, "bot": "BOT_LEVEL_EASY"}]
    await api.CreateGame(game_id="names", players=players)
    for reason, name, call in [
        ("INVALID_FIELD", person, lambda: api.CreateGame(players=players[:1] * 2)),
        ("PLAYER_NOT_FOUND", stranger, lambda: api.GetGame(game_id="names", player_id=stranger)),
        ("PLAYER_NOT_FOUND", person, lambda: api.GetGame(game_id="names", player_id=stranger)),
        ("SEAT_IS_BOT", bot, lambda: api.MakeMove(game_id="names", player_id=bot, move={"reveal": 0})),
        ("SEAT_IS_BOT", bot, lambda: api.IssueToken(game_id="names", player_id=bot)),
    ]:
        with refused(reason) as refusal:
            await call()
        assert f"'{name}'" in str(refusal.value)
