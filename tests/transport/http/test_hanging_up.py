"""A read stops when its caller has gone. A move does not."""

import socket
import struct
from contextlib import ExitStack

import pytest
from google.protobuf.descriptor_pb2 import MethodOptions

from skyjo.transport.methods import METHODS, SERVICE
from tests.support.waiting import wait_until
from tests.transport.http.calling import Wire, create_game, head, metric

READS = ["/v1/games", "{game}", "{game}/events", "{game}/record", "{game}:suggestMove?playerId=ana"]


@pytest.fixture
def game(hasty_host):
    return create_game(hasty_host)


@pytest.fixture
def hold(hasty_replica, game):
    """Calls wait until this file is deleted."""
    (file := hasty_replica.folder / "hold").touch()
    yield file
    file.unlink(missing_ok=True)


def move(game, position):
    body = b'{"playerId": "ana", "move": {"reveal": %d}}' % position
    return head(f"POST {game.path}/moves", f"Content-Length: {len(body)}") + body


def wait_for_calls(client, number):
    wait_until(lambda: metric(client, "skyjo_calls_in_flight") == number)


def test_the_calls_that_take_get_are_those_without_side_effects():
    for method in SERVICE.methods:
        is_harmless = method.GetOptions().idempotency_level == MethodOptions.NO_SIDE_EFFECTS
        assert (METHODS[method.name].http_verb == "GET") == is_harmless, method.name


@pytest.mark.parametrize("resets", [False, True], ids=["closed", "reset"])
def test_a_read_is_cancelled_when_its_caller_has_gone(hasty_replica, hasty_host, game, hold, resets):
    before = metric(hasty_host, "skyjo_calls_total", reason="CANCELLED")
    requests = [head(f"{verb} {path.format(game=game.path)}") for path in READS for verb in ("GET", "HEAD")]
    requests.append(requests[0] * 3)
    with ExitStack() as stack:
        for request in requests:
            wire = stack.enter_context(Wire(hasty_replica, request))
            wire.socket.setsockopt(socket.SOL_SOCKET, socket.SO_LINGER, struct.pack("ii", resets, 0))
        wait_for_calls(hasty_host, len(requests))
    wait_for_calls(hasty_host, 0)
    assert metric(hasty_host, "skyjo_calls_total", reason="CANCELLED") >= before + len(requests)


def test_a_move_in_flight_is_made_although_its_caller_has_gone(hasty_replica, hasty_host, game, hold):
    with Wire(hasty_replica, move(game, 0)), Wire(hasty_replica, head(f"GET {game.path}")):
        wait_for_calls(hasty_host, 2)
    wait_for_calls(hasty_host, 1)
    hold.unlink()
    wait_until(lambda: hasty_host.get(game.path).json()["game"]["version"] == 2)
