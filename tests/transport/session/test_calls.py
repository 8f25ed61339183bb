"""Ids, cancels and credentials: the calls of one session do not touch each other."""

from skyjo.v1 import game_pb2 as pb
from skyjo.v1.session_service_pb2 import Call, Reply
from tests.support.api import refused
from tests.support.games import DRAW, deal, opened
from tests.support.processes import API_KEY
from tests.support.session_calls import cancel, outcome, outcomes, read, reveal, watch
from tests.support.sessions import refusal_from_end
from tests.support.waiting import eventually


async def test_any_int32_is_an_id_and_is_free_again_after_any_end(session, server, table):
    ids = [-(2**31), -1, 0, 1, 2**31 - 1]
    over = await deal(server.api)
    await server.api.AbortGame(game_id=over.id)
    for make_call, expected in [
        (lambda n: read(n, table), "get_game"),
        (lambda n: read(n, table, "wrong"), "BAD_CREDENTIAL"),
        (lambda n: watch(n, table, after_version=9), "VERSION_AHEAD"),
        (lambda n: watch(n, table), "watch_game"),
        (cancel, 1),
        (lambda n: read(n, table), "get_game"),
    ]:
        replies = await session.ask(*map(make_call, ids))
        assert [(reply.id, outcome(reply)) for reply in replies] == [(n, expected) for n in ids]
    assert outcomes(await session.ask(reveal(0, table))) == ["make_move"]
    await session.send(watch(0, over))
    assert outcomes([await session.reply(), await session.reply()]) == ["watch_game", 0]
    assert outcomes(await session.ask(read(0, table))) == ["get_game"]


async def test_the_id_of_an_open_watch_ends_the_session(session, table):
    await session.ask(watch(7, table))
    await session.send(read(7, table))
    with refused("INVALID_FIELD") as caught:
        await session.reply()
    assert caught.value.status == "INVALID_ARGUMENT"


async def test_a_move_in_flight_is_answered_before_the_session_fails_and_later_calls_are_not_made(session, table):
    await session.send(reveal(1, table), read(1, table), reveal(2, table, "ben"))
    assert (await session.reply()).make_move.game.viewer_id == "ana"
    with refused("INVALID_FIELD"):
        await session.reply()
    assert (await table.view()).version == 2


async def test_a_call_of_no_kind_ends_the_session(session):
    await session.send(Call(id=1, credential=API_KEY))
    with refused("INVALID_FIELD"):
        await session.reply()


async def test_a_cancel_ends_its_watch_once_and_no_other(session, table):
    await session.ask(watch(1, table), watch(2, table))
    await session.send(cancel(1), cancel(1), cancel(99))
    ended = await session.reply()
    assert (ended.id, ended.end) == (1, Reply.End(code=1))
    await table.move("ana", {"reveal": 0})
    assert (await session.reply()).id == 2
    assert outcomes(await session.ask(read(3, table))) == ["get_game"]


async def test_a_watch_can_be_cancelled_in_the_message_that_opens_it(session, table):
    await session.send(watch(1, table), cancel(1))
    while (reply := await session.reply()).HasField("watch_game"):
        pass
    assert outcome(reply) == 1
    await table.move("ana", {"reveal": 0})
    assert outcomes(await session.ask(read(1, table))) == ["get_game"]


async def test_a_move_that_waits_holds_up_no_other_call_and_cannot_be_cancelled(session, table, held_moves):
    await session.send(reveal(1, table))
    await eventually(lambda: held_moves.count)
    await session.send(cancel(1), read(2, table))
    assert outcome(await session.reply()) == "get_game"
    held_moves.release()
    assert outcome(await session.reply()) == "make_move"


async def test_a_failure_ends_only_its_call_and_says_what_it_would_on_its_own(session, server, table):
    await session.ask(watch(0, table))
    ana = table.tokens["ana"]
    failures = [
        ("MakeMove", "make_move", ana, {"game_id": table.id, "move": {"reveal": 12}}),
        ("MakeMove", "make_move", ana, {"game_id": table.id, "move": DRAW}),
        ("MakeMove", "make_move", ana, {"game_id": table.id, "move": {"reveal": 0}, "seen_version": 5}),
        ("MakeMove", "make_move", table.spectator, {"game_id": table.id, "move": {"reveal": 0}}),
        ("GetGame", "get_game", API_KEY, {}),
        ("GetGame", "get_game", API_KEY, {"game_id": "missing"}),
        ("GetGame", "get_game", API_KEY, {"game_id": table.id, "player_id": 'Zoë "\\'}),
        ("GetGame", "get_game", "", {"game_id": table.id}),
    ]
    calls = [Call(id=n, credential=who, **{field: request}) for n, (_, field, who, request) in enumerate(failures, 1)]
    *replies, last = await session.ask(*calls, read(99, table))
    for reply, (name, _, who, request) in zip(replies, failures, strict=True):
        with refused(reply.end.reason) as alone:
            await getattr(server.api, name)(credential=who, **request)
        assert vars(refusal_from_end(reply.end)) == vars(alone.value)
    assert outcome(last) == "get_game"
    await table.move("ana", {"reveal": 0})
    assert (await session.reply()).watch_game.game.version == 2


async def test_a_calls_own_credential_replaces_the_header_for_that_call_alone(kind, server, table):
    async with kind(server, authorization=f"Bearer {table.tokens['ana']}") as session:
        credentials = "", table.tokens["ben"], table.spectator, "wrong", "ünusual\n", ""
        replies = await session.ask(*(read(n, table, credential) for n, credential in enumerate(credentials)))
    assert [reply.end.reason or reply.get_game.game.viewer_id for reply in replies] == [
        *("ana", "ben", ""),
        *("BAD_CREDENTIAL", "BAD_CREDENTIAL", "ana"),
    ]


async def test_a_wrong_credential_neither_falls_back_to_the_header_nor_spoils_the_session(kind, server, table):
    async with kind(server, authorization=f"Bearer {API_KEY}") as session:
        replies = await session.ask(read(1, table, "wrong"), read(2, table, " "), read(3, table, ""))
        assert outcomes(replies) == ["BAD_CREDENTIAL", "BAD_CREDENTIAL", "get_game"]
    async with kind(server, authorization="Bearer wrong") as session:
        assert outcomes(await session.ask(read(1, table, ""), read(2, table))) == ["BAD_CREDENTIAL", "get_game"]


async def test_a_server_without_keys_takes_a_call_without_a_credential_as_the_hosts(kind, serve):
    server = await serve(api_keys=())
    table = await deal(server.api, credential=None)
    async with kind(server) as session:
        host, ben = await session.ask(
            *(read(n, table, who, player_id="ana") for n, who in enumerate(["", table.tokens["ben"]]))
        )
    assert (host.get_game.game.viewer_id, outcome(ben)) == ("ana", "NOT_ALLOWED")


async def test_seats_that_share_a_session_see_only_their_own_cards(session, server):
    table = await opened(server.api)
    viewers = {1: table.tokens["ana"], 2: table.tokens["ben"], 3: table.spectator, 4: API_KEY}
    await session.ask(*(watch(n, table, credential) for n, credential in viewers.items()))
    await session.send(Call(id=0, credential=viewers[1], make_move={"game_id": table.id, "move": DRAW}))
    replies = [await session.reply() for _ in range(5)]
    replies += await session.ask(*(read(10 + n, table, credential) for n, credential in viewers.items()))
    replies += await session.ask(*(watch(20 + n, table, who, after_version=5) for n, who in viewers.items()))
    assert len({reply.id for reply in replies}) == 13
    for reply in replies:
        answer, is_anas = getattr(reply, outcome(reply)), reply.id % 10 in (0, 1)
        assert answer.game.HasField("drawn_card") == is_anas
        if outcome(reply) != "get_game":
            assert [event.card_drawn.HasField("value") for event in answer.events] == [is_anas]
        slots = [slot for player in answer.game.players for slot in player.grid]
        assert [slot.HasField("value") for slot in slots] == [s.state == pb.SLOT_STATE_FACE_UP for s in slots]
