from skyjo.v1 import event_pb2 as ev
from skyjo.v1 import game_pb2 as pb
from tests.support.api import refused
from tests.support.games import DRAW, KNOWN_DECK, deal, kinds, opened, result_of

ONE_ROUND = {"max_rounds": 1}


async def test_an_abort_ends_the_game_with_no_winner_and_can_be_repeated(api):
    table = await opened(api)
    first, again = [(await api.AbortGame(game_id=table.id)).game for _ in range(2)]
    assert first == again
    assert (first.version, first.phase, first.outcome.reason) == (6, pb.PHASE_ABORTED, pb.END_REASON_ABORTED_BY_HOST)
    assert [(standing.player_id, standing.rank) for standing in first.outcome.standings] == [("ana", 0), ("ben", 0)]
    assert not (first.outcome.winner_ids or first.current_player_id)
    with refused("GAME_OVER"):
        await table.move("ana", DRAW)
    with refused("GAME_OVER"):
        await api.LeaveGame(game_id=table.id, player_id="ana")


async def test_the_record_has_all_that_a_replay_needs(api):
    table = await opened(api, seed="s", rules={"hints": True})
    await api.LeaveGame(credential=table.tokens["ben"], game_id=table.id)
    view = (await api.AbortGame(game_id=table.id)).game
    record = (await api.GetRecord(game_id=table.id)).record
    assert (record.rules, record.outcome, record.seed_commitment) == (view.rules, view.outcome, view.seed_commitment)
    assert (list(record.decks[0].cards), record.custom_deal) == (KNOWN_DECK[0]["cards"], True)
    assert not any(seat.HasField("bot") for seat in record.players)
    assert [(step.WhichOneof("kind"), step.player_id, step.actor) for step in record.steps[-3:]] == [
        ("move", "ben", ev.ACTOR_PLAYER),
        ("leave", "ben", ev.ACTOR_PLAYER),
        ("abort", "", ev.ACTOR_HOST),
    ]


async def test_a_finished_game_cannot_be_aborted_and_its_result_arrives(api):
    table = await deal(api, rules=ONE_ROUND | {"target_score": 1000}, labels={"ladder": "gold"})
    view = await table.play_out()
    assert (view.outcome.reason, view.last_round.round) == (pb.END_REASON_MAX_ROUNDS, 1)
    with refused("GAME_OVER"):
        await api.AbortGame(game_id=table.id)
    summary = (await result_of(api, table.id)).game
    assert summary == (await api.GetGame(game_id=table.id)).summary
    assert (summary.outcome, summary.labels) == (view.outcome, {"ladder": "gold"})


async def test_a_deleted_game_is_gone_but_for_its_result(api):
    table = await deal(api)
    for _ in range(2):
        await api.DeleteGame(game_id=table.id)
    with refused("GAME_NOT_FOUND"):
        await table.view()
    first = await result_of(api, table.id)
    assert first.game.outcome.reason == pb.END_REASON_ABORTED_BY_HOST
    await deal(api, game_id=table.id)
    await api.AbortGame(game_id=table.id)
    second = await result_of(api, table.id, first.cursor)
    while second.game.uid == first.game.uid:  # at least once
        second = await result_of(api, table.id, second.cursor)
    assert second.game.create_time.ToMilliseconds() >= first.game.update_time.ToMilliseconds()


async def test_a_cursor_that_was_never_given_out_is_refused(api):
    with refused("INVALID_FIELD", field="cursor"):
        await result_of(api, "any", cursor="yesterday")


async def test_the_list_pages_through_the_games_in_progress(api):
    running = {(await deal(api)).id for _ in range(5)}
    over = await deal(api)
    await api.AbortGame(game_id=over.id)
    listed, token = [], ""
    while True:
        page = await api.ListGames(page_size=4, page_token=token)
        assert len(page.games) <= 4
        listed += [game.game_id for game in page.games]
        if not (token := page.next_page_token):
            break
    assert len(listed) == len(set(listed))
    assert running <= set(listed)
    assert over.id not in listed
    with refused("INVALID_FIELD", field="page_token"):
        await api.ListGames(page_token="(")


async def test_a_bot_plays_on_for_a_leaver_who_ranks_last(api):
    table = await opened(api, rules=ONE_ROUND)
    await table.move("ana", DRAW)
    left = (await api.LeaveGame(credential=table.tokens["ana"], game_id=table.id)).game
    assert (left.players[0].forfeited, left.players[0].bot, list(left.legal_moves)) == (True, pb.BOT_LEVEL_NORMAL, [])
    with refused("SEAT_IS_BOT"):
        await table.move("ana", {"keep_drawn": 0})
    outcome = (await table.play_out()).outcome
    assert [(standing.player_id, standing.rank) for standing in outcome.standings] == [("ben", 1), ("ana", 2)]
    assert (outcome.standings[1].left_version, outcome.standings[1].bot) == (7, False)
    after_leaving = next(event for event in await table.events() if event.version == 8)
    assert (after_leaving.player_id, after_leaving.actor) == ("ana", ev.ACTOR_BOT)
    repeat = await api.LeaveGame(credential=table.tokens["ana"], game_id=table.id)
    assert (repeat.game.viewer_id, repeat.game.outcome) == ("ana", outcome)


async def test_a_bot_finishes_the_opening_of_a_leaver(api):
    table = await deal(api)
    await table.move("ana", {"reveal": 5})
    await api.LeaveGame(game_id=table.id, player_id="ana")
    view = await table.until(lambda view: view.version == 4)
    assert sum(slot.HasField("value") for slot in view.players[0].grid) == 2


async def closed_round(api, *names):
    table = await deal(api, *names, rules=ONE_ROUND, decks=[{"cards": [*[12] * 4, *[11] * 4, *[10] * 4]}], seed="s")
    while not (await table.step()).game.closer_id:
        pass
    return table


async def test_a_closer_who_leaves_is_still_doubled(api):
    table = await closed_round(api, "ana", "ben", "cy")
    await api.LeaveGame(game_id=table.id, player_id="ana")
    result = (await table.play_out()).last_round
    assert (result.closer_id, result.scores[0].card_sum, result.scores[0].score) == ("ana", 132, 264)


async def test_a_bot_takes_the_last_turn_of_a_leaver(api):
    table = await closed_round(api, "ana", "ben")
    await api.LeaveGame(game_id=table.id, player_id="ben")
    assert (await table.until_over()).phase == pb.PHASE_FINISHED
    assert (await table.events())[-1].actor == ev.ACTOR_BOT


async def test_the_last_person_to_leave_abandons_the_game(api):
    table = await deal(api, "ana", "bot", rules={"bot_delay": {"seconds": 10}})
    with refused("SEAT_IS_BOT"):
        await api.LeaveGame(game_id=table.id, player_id="bot")
    view = (await api.LeaveGame(game_id=table.id, player_id="ana")).game
    assert (view.version, view.outcome.reason) == (2, pb.END_REASON_ABANDONED)
    assert kinds(await table.events()) == ["round_dealt", "player_left", "game_ended"]
