import re

import pytest

from skyjo.api.calls import CALLS
from skyjo.transport.methods import METHODS, proto_files
from tests.support.api import Refused, refused
from tests.support.docs import ROOT
from tests.support.games import deal, seats
from tests.support.processes import API_KEY, READ_KEY

RPCS = [rpc.name for file in proto_files().file for service in file.service for rpc in service.method]
RPCS.remove("OpenSession")  # anyone may open one, and each of its calls is checked
API_PAGE = (ROOT / "docs" / "api.md").read_text(encoding="utf-8")
# What a call needs beyond its game's id to be well formed.
MORE_FIELDS = {"CreateGame": {"players": seats("ana", "ben")}, "MakeMove": {"move": {"reveal": 0}}}
MORE_FIELDS["AddTime"] = {"player_id": "ana", "time": {"seconds": 1}}


async def attempt(api, name, credential, game_id, player_id=""):
    """The reason of the refusal, or OK."""
    method, fields = METHODS[name], dict(MORE_FIELDS.get(name, {}))
    if "{game_id}" in method.http_path:
        fields["game_id"] = game_id
    if "player_id" in method.request.DESCRIPTOR.fields_by_name:
        fields.setdefault("player_id", player_id)
    try:
        call = getattr(api, name)(credential=credential, **fields)
        if method.is_stream:
            async with call as messages:
                await anext(messages)
        else:
            await call
    except Refused as refusal:
        return refusal.reason
    return "OK"


def documented_for(name):
    """Whether a seat token, and a spectator token, may make the call."""
    row = re.search(rf"^\| `{name}` \|[^|]*\|[^|]*\|([^|]*)\|([^|]*)\|$", API_PAGE, re.MULTILINE)
    assert row, f"docs/api.md does not say who may call {name}"
    return [bool(cell.strip()) for cell in row.groups()]


def test_every_call_of_the_protos_declares_who_may_make_it():
    assert sorted(CALLS) == sorted(RPCS)


@pytest.mark.parametrize("name", RPCS)
async def test_each_token_may_do_what_the_docs_say(api, name):
    table = await deal(api, rules={"hints": True})
    accepted = "GAME_NOT_OVER" if name == "GetRecord" else "OK"
    answers = [await attempt(api, name, token, table.id) for token in (table.tokens["ana"], table.spectator)]
    assert answers == [accepted if may else "NOT_ALLOWED" for may in documented_for(name)]


async def test_a_read_only_key_makes_the_calls_without_side_effects_and_changes_nothing(api):
    table = await deal(api, notify_after={})
    await api.DeleteGame(game_id=(await deal(api)).id)  # so that both feeds have something to send
    answers = {name: await attempt(api, name, READ_KEY, table.id, player_id="ana") for name in RPCS}
    # This goes by the verb, and not by the proto's NO_SIDE_EFFECTS, so that it finds an RPC which is wrongly marked.
    reads = {name for name in RPCS if name.startswith(("Get", "List", "Watch", "Suggest"))}
    assert answers == {name: "OK" if name in reads else "NOT_ALLOWED" for name in RPCS} | {"GetRecord": "GAME_NOT_OVER"}
    assert (await table.view()).version == 1


async def test_a_player_is_not_connected_because_a_read_only_key_watches_as_them(api):
    table = await deal(api, rules={"presence": True})
    async with api.WatchGame(credential=READ_KEY, game_id=table.id, player_id="ana") as staff:
        assert not (await anext(staff)).presence.connected_ids
        async with api.WatchGame(game_id=table.id, player_id="ben") as ben:
            await anext(ben)
            assert (await anext(staff)).presence.connected_ids == ["ben"]


async def test_a_seat_gets_no_hint_unless_the_rules_allow_it(api):
    table = await deal(api)
    assert await attempt(api, "SuggestMove", table.tokens["ana"], table.id) == "NOT_ALLOWED"


async def test_no_call_passes_without_a_valid_credential(api):
    table = await deal(api)
    replaced, forged = table.tokens["ana"], f"seat1.{'0' * 32}.{table.id}"
    await api.IssueToken(game_id=table.id, player_id="ana", rotate=True)
    for name in RPCS:
        for credential in None, replaced, forged:
            assert await attempt(api, name, credential, table.id) == "BAD_CREDENTIAL", name


async def test_a_wrong_field_is_named_before_a_call_is_found_not_allowed(api):
    table = await deal(api)
    with refused("INVALID_FIELD", field="page_size"):
        await api.ListGames(credential=table.tokens["ana"], page_size=-1)
    with refused("INVALID_FIELD", field="players"):
        await api.CreateGame(credential=table.tokens["ana"])
    with refused("INVALID_FIELD", field="move"):
        await api.MakeMove(credential=table.spectator, game_id=table.id)


async def test_every_bad_token_gets_one_and_the_same_answer(api):
    table, other, gone = [await deal(api) for _ in range(3)]
    await api.DeleteGame(game_id=gone.id)
    ana = table.tokens["ana"]
    answers = set()
    for credential, game_id in [
        ("nonsense", table.id),
        (API_KEY[:-1], table.id),
        (API_KEY + "x", table.id),
        (ana.replace("seat0", "seat1"), table.id),
        (ana.replace("seat0", "seat2"), table.id),
        (ana.replace("seat0", "seat7"), table.id),
        (table.spectator.replace("spectator", "seat0"), table.id),
        (ana.replace(table.id, other.id), other.id),
        (ana, other.id),
        (ana, "never-was"),
        (gone.tokens["ana"], gone.id),
    ]:
        with refused("BAD_CREDENTIAL") as caught:
            await api.GetGame(credential=credential, game_id=game_id)
        answers.add((caught.value.status, caught.value.message, str(caught.value.metadata)))
    assert len(answers) == 1


async def test_a_token_does_not_outlive_its_game_into_the_next_of_that_id(api):
    first = await deal(api, seed="same")
    await api.DeleteGame(game_id=first.id)
    await deal(api, game_id=first.id, seed="same")
    with refused("BAD_CREDENTIAL"):
        await first.move("ana", {"reveal": 0})


@pytest.mark.parametrize("name", ["GetGame", "ListEvents", "LeaveGame"])
async def test_a_token_acts_for_nobody_else(api, name):
    table = await deal(api)
    call = getattr(api, name)
    for credential, player_id in (table.tokens["ana"], "ben"), (table.tokens["ana"], "zoe"), (table.spectator, "ana"):
        with refused("NOT_ALLOWED"):
            await call(credential=credential, game_id=table.id, player_id=player_id)
    with refused("PLAYER_NOT_FOUND"):
        await call(game_id=table.id, player_id="zoe")
    await call(credential=table.tokens["ana"], game_id=table.id, player_id="ana")


async def test_replacing_a_token_leaves_the_others_and_the_version(api):
    table = await deal(api)
    assert (await api.IssueToken(game_id=table.id, player_id="ana")).token == table.tokens["ana"]
    fresh = (await api.IssueToken(game_id=table.id, rotate=True)).token
    assert (await api.IssueToken(game_id=table.id)).token == fresh != table.spectator
    assert (await api.GetGame(credential=fresh, game_id=table.id)).game.version == 1
    assert (await table.move("ben", {"reveal": 0})).game.version == 2


async def test_a_bot_has_no_token(api):
    table = await deal(api, "ana", "bot")
    with refused("SEAT_IS_BOT"):
        await api.IssueToken(game_id=table.id, player_id="bot")


async def test_a_refusal_that_names_eight_long_ids_still_arrives(api):
    table = await deal(api, *(chr(0x1F600 + seat) * 128 for seat in range(8)))
    with refused("PLAYER_NOT_FOUND"):
        await table.view("\U000e0001" * 128)
