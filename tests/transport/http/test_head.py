"""HEAD answers as GET would, with no body and no stream."""

from contextlib import ExitStack

import pytest

from skyjo.settings import Settings
from skyjo.transport.methods import METHODS
from tests.support.waiting import wait_until
from tests.transport.http.calling import Wire, create_game, head, metric, reveal

GET_ROUTES = [method.http_path for method in METHODS.values() if method.http_verb == "GET"]
COMPARED = "content-type", "cache-control"


def head_and_get(replica, path):
    """On one connection, so that a body after the first would spoil the second."""
    with Wire(replica, head(f"HEAD {path}") + head(f"GET {path}")) as wire:
        headed, got = wire.answer(to_head=True), wire.answer()
    assert [headed.headers.get(name) for name in COMPARED] == [got.headers.get(name) for name in COMPARED]
    assert headed.status_code == got.status_code and "date" in headed.headers
    return headed, got


@pytest.mark.parametrize("route", GET_ROUTES)
def test_every_get_route_takes_head(replica, host, game, route):
    if route.endswith("/record"):
        host.post(f"{game.path}:abort")
    query = "?playerId=ana" if route.endswith(":suggestMove") else ""
    headed, got = head_and_get(replica, route.format(game_id=game.id) + query)
    assert headed.status_code == 200
    assert ("content-length" in headed.headers) == ("content-length" in got.headers)


@pytest.mark.parametrize(
    ("path", "code"),
    [
        ("{game}:watch?afterVersion=1", 200),
        ("{game}:watch?lastEventId=2", 204),
        ("{game}:watch?afterVersion=3", 400),
        ("{game}:watch?afterVersion=-1", 400),
        ("{game}:watch?includeText=true", 400),
        ("{game}:watch?playerId=nobody", 404),
        ("{game}:abort", 405),
        ("/v1/games/none", 404),
        ("/v1/games/none:watch", 404),
        ("/v1/results:watch?cursor=nonsense", 400),
    ],
)
def test_head_has_the_code_of_get(replica, host, game, path, code):
    host.post(f"{game.path}:abort")
    assert head_and_get(replica, path.format(game=game.path))[0].status_code == code


def test_head_of_a_stream_needs_its_credential(stranger, game):
    assert stranger.head(f"{game.path}:watch").status_code == 401
    assert stranger.head(f"{game.path}:watch?access_token={game.spectator}").status_code == 200
    assert stranger.head("/v1/results:watch", headers={"authorization": f"Bearer {game.ana}"}).status_code == 403


def test_head_leaves_no_stream_open(host, game):
    wait_until(lambda: metric(host, "skyjo_streams") == 0)
    for path in f"{game.path}:watch", "/v1/results:watch":
        assert host.head(path).status_code == 200
    assert metric(host, "skyjo_streams") == 0


def test_head_shows_no_presence_and_displaces_no_stream(replica, host, stranger):
    game = create_game(host, rules={"presence": True})
    path = f"{game.path}:watch?access_token="
    with stranger.stream("GET", path + game.ana) as first, ExitStack() as stack:
        events = (line for line in first.iter_lines() if line.startswith("data: "))
        next(events)
        for _ in range(Settings().max_seat_streams - 1):
            other = stack.enter_context(Wire(replica, f"GET {path}{game.ana} HTTP/1.1\r\nHost: a\r\n\r\n".encode()))
            assert other.answer().status_code == 200
        assert [stranger.head(path + token).status_code for token in (game.ana, game.ben)] == [200, 200]
        reveal(host, game, 0)
        assert "cardRevealed" in next(events)
