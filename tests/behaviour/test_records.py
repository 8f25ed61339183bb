"""What a record holds for whom, and deals that stay sealed."""

import pytest

from tests.support.api import refused
from tests.support.games import KNOWN_DECK, deal, result_of
from tests.support.processes import READ_KEY

SEED = "5eed" * 8


async def test_a_record_has_the_rounds_and_only_the_hosts_has_the_labels(api):
    table = await deal(api, "bot1", "bot2", rules={"max_rounds": 2, "target_score": 1000}, labels={"elo": "1500"})
    await table.until_over()
    summary, record = (await api.GetGame(game_id=table.id)).summary, (await api.GetRecord(game_id=table.id)).record
    assert (record.uid, record.labels, record.create_time) == (summary.uid, {"elo": "1500"}, summary.create_time)
    counted = [event.round_scored for event in await table.events() if event.HasField("round_scored")]
    assert list(record.rounds) == counted and len(counted) == 2
    record.ClearField("labels")
    assert (await api.GetRecord(credential=table.spectator, game_id=table.id)).record == record
    assert (await api.GetRecord(player_id="bot1", game_id=table.id)).record == record


async def test_a_record_has_all_that_a_rematch_needs(api):
    for setup in {}, {"notify_after": {}, "seal_deal": True}, {"notify_after": {"seconds": 5}}:
        table = await deal(
            api, rules={"time_bank": {}, "time_increment": {"seconds": 5}, "opening_timeout": {"seconds": 600}}, **setup
        )
        await api.AbortGame(game_id=table.id)
        record = (await api.GetRecord(game_id=table.id)).record
        again = {
            name: value
            for field, value in record.ListFields()
            if (name := field.name) in ("rules", "notify_after", "seal_deal")
        }
        assert again.keys() == {"rules", *setup}
        assert (await api.CreateGame(game_id=table.id, players=record.players, **again)).duplicate


async def test_a_sealed_seed_is_in_no_byte_but_the_hosts_own_record(api):
    table = await deal(api, "ana", "ben", "cy", seed=SEED, decks=KNOWN_DECK, seal_deal=True)
    game = {"game_id": table.id}
    shown = [await table.move("ana", {"reveal": 0}, include_text=True), await api.LeaveGame(player_id="cy", **game)]
    shown += [await api.AbortGame(**game), await api.SetPaused(**game), await api.SetAway(player_id="ana", **game)]
    shown += [await api.LeaveGame(player_id="cy", **game)]
    players = [{"player_id": name} for name in ("ana", "ben", "cy")]
    shown += [await api.CreateGame(players=players, seed=SEED, decks=KNOWN_DECK, seal_deal=True, **game)]
    tokens = [{"credential": token} for token in (table.tokens["ana"], table.spectator)]
    others = [*tokens, {"player_id": "ana"}, {"credential": READ_KEY}, {"credential": READ_KEY, "player_id": "ana"}]
    for viewer in *others, {}:
        shown.append(await api.ListEvents(**viewer, **game))
        for version in None, 1, shown[2].game.version:
            shown.append(answer := await api.GetGame(at_version=version, include_text=True, **viewer, **game))
            assert answer.HasField("summary") == (viewer not in tokens and "player_id" not in viewer)
        async with api.WatchGame(after_version=0, **viewer, **game) as messages:
            shown += [message async for message in messages]
    hosts = (await api.GetRecord(**game)).record
    shown += [await result_of(api, table.id), await api.ListResults()]
    assert hosts.outcome.seed == SEED
    assert list(hosts.decks[0].cards) == KNOWN_DECK[0]["cards"]
    hosts.ClearField("decks")
    hosts.outcome.ClearField("seed")
    for viewer in others:
        shown.append(answer := await api.GetRecord(**viewer, **game))
        assert answer.record == hosts
    assert not [answer for answer in shown if SEED.encode() in answer.SerializeToString()]


async def test_a_record_is_refused_for_a_player_as_any_other_call_is(api):
    table = await deal(api)
    await api.AbortGame(game_id=table.id)
    with refused("PLAYER_NOT_FOUND"):
        await api.GetRecord(game_id=table.id, player_id="cy")
    with refused("NOT_ALLOWED"):
        await api.GetRecord(credential=table.tokens["ana"], game_id=table.id, player_id="ben")


@pytest.mark.parametrize("seed", ["daily-2026-12-29", SEED[1:], f"{SEED}\n", f"0x{SEED}", "٣" * 32])
async def test_a_sealed_deal_takes_no_seed_that_may_be_guessed(api, seed):
    with refused("INVALID_FIELD", field="seed") as caught:
        await deal(api, seed=seed, seal_deal=True)
    assert "openssl rand -hex 32" in caught.value.message
    await deal(api, seed=seed)
    await deal(api, seed=SEED.upper(), seal_deal=True)
