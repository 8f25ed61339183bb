"""Streams as server-sent events, as an EventSource needs them."""

import json
from contextlib import contextmanager

import pytest

from tests.support.api import refusal_from_json
from tests.support.processes import API_KEY
from tests.support.waiting import wait_until
from tests.transport.http.calling import Wire, assert_refused, create_game, head, reveal


@contextmanager
def watching(client, path, **options):
    """Yields the events, each a dict of its lines. A comment has the key ""."""

    def events():
        lines = []
        for line in response.iter_lines():
            if line:
                lines.append(line.split(": ", 1))
            else:
                yield dict(lines)
                lines.clear()

    with client.stream("GET", path, **options) as response:
        assert (response.status_code, response.headers["content-type"]) == (200, "text/event-stream")
        yield events()


def next_data(events):
    return next(event for event in events if "data" in event)


def versions(event):
    return [each["version"] for each in json.loads(event["data"])["events"]]


def reason(event):
    assert event["event"] == "status" and "id" not in event
    return refusal_from_json(json.loads(event["data"])).reason


def test_each_event_has_its_version_as_its_id_and_the_last_ends_the_stream(host, game):
    with watching(host, f"{game.path}:watch") as events:
        assert next_data(events)["id"] == "1"
        reveal(host, game, 0)
        assert next_data(events)["id"] == "2"
        host.post(f"{game.path}:abort")
        [last] = events
    assert (last["id"], json.loads(last["data"])["game"]["phase"]) == ("3", "PHASE_ABORTED")


def test_a_message_that_only_catches_up_has_its_last_version_as_its_id(host):
    bots = [{"playerId": f"bot{seat}", "bot": "BOT_LEVEL_EASY"} for seat in range(8)]
    game = create_game(host, players=bots, seed="long", rules={"targetScore": 1000, "maxRounds": 2})
    wait_until(lambda: "outcome" in host.get(game.path).json()["game"])
    with watching(host, f"{game.path}:watch?afterVersion=0") as events:
        first = next_data(events)
    assert "game" not in json.loads(first["data"])
    assert first["id"] == str(versions(first)[-1]) == "200"


@pytest.mark.parametrize("query", ["", "?afterVersion=0", "?after_version=3"])
def test_last_event_id_resumes_and_wins_over_the_query(host, game, query):
    reveal(host, game, 0)
    reveal(host, game, 1)
    with watching(host, f"{game.path}:watch{query}", headers={"last-event-id": "2"}) as events:
        assert versions(next_data(events)) == [3]


@pytest.mark.parametrize(
    ("query", "headers"),
    [
        ("lastEventId=2", {}),
        ("afterVersion=0&lastEventId=2", {}),
        ("lastEventId=1", {"last-event-id": "2"}),
        ("lastEventId=1&lastEventId=2", {}),
        ("afterVersion=2&lastEventId=&r=5102", {}),
        ("evs_buffer_size_limit=262144&evs_preamble=2056&evs_last_event_id=2", {}),
    ],
)
def test_a_polyfill_resumes_by_the_query(host, game, query, headers):
    reveal(host, game, 0)
    reveal(host, game, 1)
    with watching(host, f"{game.path}:watch?{query}", headers=headers) as events:
        assert versions(next_data(events)) == [3]


def test_only_resuming_at_the_end_of_a_game_answers_204(host, game):
    host.post(f"{game.path}:abort")
    assert host.get(f"{game.path}:watch", headers={"last-event-id": "2"}).status_code == 204
    for name in "afterVersion", "lastEventId":
        assert host.get(f"{game.path}:watch?{name}=2").status_code == 204
    for query in "", "?afterVersion=1":
        with watching(host, f"{game.path}:watch{query}") as events:
            assert [event["id"] for event in events] == ["2"]


def test_results_have_their_cursor_as_their_id_and_resume_from_it(host):
    def result_of(game, events):
        host.post(f"{game.path}:abort")
        return next(event for event in events if game.id in event.get("data", ""))

    first, second = create_game(host), create_game(host)
    with watching(host, "/v1/results:watch") as events:
        result = result_of(first, events)
        result_of(second, events)
    assert result["id"] == json.loads(result["data"])["cursor"]
    for headers, query in ({"last-event-id": result["id"]}, {}), ({}, {"lastEventId": result["id"]}):
        with watching(host, "/v1/results:watch", params={"cursor": "stale"} | query, headers=headers) as events:
            assert json.loads(next_data(events)["data"])["game"]["gameId"] == second.id


def test_turns_have_their_cursor_as_their_id_and_resume_from_it(host):
    game = create_game(host, notifyAfter="0s")
    with watching(host, "/v1/turns:watch") as events:
        first = next(event for event in events if game.id in event.get("data", ""))
        second = next_data(events)
    assert first["id"] == json.loads(first["data"])["turn"]["cursor"]
    with watching(host, "/v1/turns:watch", headers={"last-event-id": first["id"]}) as events:
        assert next_data(events) == second


def test_a_quiet_stream_gets_comment_lines(hasty_host):
    with watching(hasty_host, f"{create_game(hasty_host).path}:watch") as events:
        next_data(events)
        assert [next(events), next(events)] == [{"": "alive"}] * 2


def test_a_line_break_in_a_name_does_not_break_an_event(host):
    name = "a\u2028b\r\n\ndata: c"
    with host.stream(
        "GET", f"{create_game(host, players=[{'playerId': name}, {'playerId': 'b'}]).path}:watch"
    ) as stream:
        _, data, *ending = next(stream.iter_bytes()).split(b"\n")
    assert json.loads(data.removeprefix(b"data: "))["game"]["players"][0]["playerId"] == name
    assert ending == [b"", b""]


def test_an_error_that_retrying_does_not_mend_has_its_own_code(host, game):
    assert_refused(host.get("/v1/games/none:watch"), 404, "GAME_NOT_FOUND")
    assert_refused(host.get(f"{game.path}:watch", headers={"last-event-id": "9"}), 400, "VERSION_AHEAD")
    assert_refused(host.get(f"{game.path}:watch", headers={"last-event-id": "x"}), 400, "INVALID_FIELD")


def test_an_error_after_the_start_is_a_status_event(host, stranger, game):
    with watching(stranger, f"{game.path}:watch?access_token={game.ana}") as events:
        next_data(events)
        host.post(f"{game.path}:issueToken", json={"playerId": "ana", "rotate": True})
        [last] = events
    assert (reason(last), last["retry"]) == ("BAD_CREDENTIAL", "1000")


@pytest.mark.parametrize("pipelined", [b"", head("GET /healthz")], ids=["alone", "with a request behind it"])
def test_an_error_worth_retrying_is_a_status_event_until_a_reader_hangs_up(hasty_replica, hasty_host, pipelined):
    game = create_game(hasty_host)
    path, spectator = f"{game.path}:watch", f"Bearer {game.spectator}"

    def first_event():
        with watching(hasty_host, path, headers={"authorization": spectator}) as events:
            return next_data(events)

    request = f"GET {path} HTTP/1.1\r\nHost: a\r\nAuthorization: {spectator}\r\n\r\n".encode()
    with Wire(hasty_replica, request + pipelined) as only:
        assert only.answer().status_code == 200
        refusal = first_event()
        assert (reason(refusal), refusal["retry"]) == ("RATE_LIMITED", "5000")
    wait_until(lambda: "id" in first_event())


@pytest.mark.parametrize(("holder", "viewer"), [("ana", "ana"), ("spectator", "")])
def test_a_token_may_be_in_the_url_and_is_never_logged(replica, stranger, game, holder, viewer):
    with watching(stranger, f"{game.path}:watch", params={"access_token": getattr(game, holder)}) as events:
        assert json.loads(next_data(events)["data"])["game"]["viewerId"] == viewer
    assert getattr(game, holder) not in replica.output


def test_an_api_key_is_never_taken_from_the_url(stranger, game):
    assert_refused(stranger.get(f"{game.path}:watch?access_token={API_KEY}"), 401, "BAD_CREDENTIAL", "header")


def test_an_empty_access_token_does_not_make_a_developers_caller_the_host(developer):
    assert_refused(developer.get(f"{create_game(developer).path}:watch?access_token="), 401, "BAD_CREDENTIAL")


def test_no_other_call_takes_an_access_token(host, game):
    for path in game.path, "/v1/results:watch":
        assert_refused(host.get(f"{path}?access_token={game.ana}"), 400, "INVALID_FIELD", field="access_token")


def test_an_access_token_beside_another_credential_is_ambiguous(host, stranger, game):
    path = f"{game.path}:watch?access_token={game.ana}"
    for response in host.get(path), stranger.get(f"{path}&access_token={game.ben}"):
        assert_refused(response, 400, "INVALID_FIELD", "only one", field="access_token")
    with watching(stranger, path, headers={"authorization": f"bearer {game.ana}"}) as events:
        assert next_data(events)["id"] == "1"
