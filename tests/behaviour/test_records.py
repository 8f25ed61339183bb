"""What a record holds for whom, and deals that stay sealed."""

from tests.support.games import KNOWN_DECK, deal, result_of

SEED = "a seed that two tables share"


async def test_a_record_has_the_rounds_and_only_the_hosts_has_the_labels(api):
    table = await deal(api, "bot1", "bot2", rules={"max_rounds": 2, "target_score": 1000}, labels={"elo": "1500"})
    await table.until_over()
    summary, record = (await api.GetGame(game_id=table.id)).summary, (await api.GetRecord(game_id=table.id)).record
    assert (record.uid, record.labels, record.create_time) == (summary.uid, {"elo": "1500"}, summary.create_time)
    counted = [event.round_scored for event in await table.events() if event.HasField("round_scored")]
    assert list(record.rounds) == counted and len(counted) == 2
    record.ClearField("labels")
    assert (await api.GetRecord(credential=table.spectator, game_id=table.id)).record == record


async def test_a_sealed_seed_is_in_no_byte_but_the_hosts_record_summary_and_result(api):
    table = await deal(api, "ana", "ben", "cy", seed=SEED, decks=KNOWN_DECK, seal_deal=True)
    game = {"game_id": table.id}
    shown = [await table.move("ana", {"reveal": 0}, include_text=True), await api.LeaveGame(player_id="cy", **game)]
    shown += [await api.AbortGame(**game), await api.SetPaused(**game), await api.SetAway(player_id="ana", **game)]
    shown += [await api.LeaveGame(player_id="cy", **game)]
    players = [{"player_id": name} for name in ("ana", "ben", "cy")]
    shown += [await api.CreateGame(players=players, seed=SEED, decks=KNOWN_DECK, seal_deal=True, **game)]
    tokens = [{"credential": token} for token in (table.tokens["ana"], table.spectator)]
    for viewer in *tokens, {"player_id": "ana"}, {}:
        shown.append(await api.ListEvents(**viewer, **game))
        for version in None, 1, shown[2].game.version:
            shown.append(answer := await api.GetGame(at_version=version, include_text=True, **viewer, **game))
            if viewer not in tokens:
                assert answer.summary.outcome.seed == ("" if version == 1 else SEED)
                answer.ClearField("summary")
        async with api.WatchGame(after_version=0, **viewer, **game) as messages:
            shown += [message async for message in messages]
    hosts = (await api.GetRecord(**game)).record
    assert (hosts.outcome.seed, (await result_of(api, table.id)).game.outcome.seed) == (SEED, SEED)
    assert list(hosts.decks[0].cards) == KNOWN_DECK[0]["cards"]
    hosts.ClearField("decks")
    hosts.outcome.ClearField("seed")
    for viewer in tokens:
        shown.append(answer := await api.GetRecord(**viewer, **game))
        assert answer.record == hosts
    assert not [answer for answer in shown if SEED.encode() in answer.SerializeToString()]
