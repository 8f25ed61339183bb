"""Bad, huge and slow requests get a clear refusal from a server that is under a memory cap."""

import select
import socket
import ssl
import subprocess
import sys
from contextlib import ExitStack, suppress

import psutil
import pytest
import trustme

from skyjo.transport.http.connection import MAX_PIPELINED
from skyjo.transport.http.framing import MAX_HEAD_BYTES, MAX_HEADERS
from skyjo.transport.limits import MAX_REQUEST_BYTES
from tests.support.processes import API_KEY, Replica
from tests.support.waiting import wait_until
from tests.transport.http.calling import NEW_GAME, Wire, assert_refused, create_game, head

LENGTH = f"Content-Length: {len(NEW_GAME)}"
CHUNKED = "Transfer-Encoding: chunked"
H2C = "Connection: Upgrade, HTTP2-Settings", "Upgrade: h2c", "HTTP2-Settings: AAEAAEAAAAIAAAAB"
HEALTH = head("GET /healthz")
IDLE_FOR_A_MOMENT = """
from skyjo.cli import main
from skyjo.transport.http import connection
connection.IDLE_SECONDS = 3.8
connection.ARRIVAL_SECONDS = 2
main()
"""
SHORT_GRACE = """
from skyjo.cli import main
from skyjo import server
server.GRACE_SECONDS = 0.2
main()
"""
MEGABYTE = b"x" * 2**20


def chunks(*pieces):
    return b"".join(b"%x\r\n%b\r\n" % (len(piece), piece) for piece in pieces)


def tls_greeting():
    outgoing = ssl.MemoryBIO()
    with suppress(ssl.SSLWantReadError):
        ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT).wrap_bio(ssl.MemoryBIO(), outgoing, False, "localhost").do_handshake()
    return outgoing.read()


WAYS_TO_SEND_A_BODY = {
    "plain": head("POST /v1/games", LENGTH) + NEW_GAME,
    "with a line end after it": head("POST /v1/games", LENGTH) + NEW_GAME + b"\r\n",
    "chunked": head("POST /v1/games", CHUNKED) + chunks(NEW_GAME[:9], NEW_GAME[9:], b""),
    "with a trailer": head("POST /v1/games", CHUNKED) + chunks(NEW_GAME) + b"0\r\nAuthorization: ignored\r\n\r\n",
    "h2c": head("POST /v1/games", *H2C, LENGTH) + NEW_GAME,
    "h2c, chunked": head("POST /v1/games", *H2C, CHUNKED) + chunks(NEW_GAME, b""),
    "h2c, long": head("POST /v1/games", *H2C, "Content-Length: 9000") + NEW_GAME.rjust(9000),
    "through a proxy": head("POST http://localhost/v1/games", LENGTH) + NEW_GAME,
    "chunked, with extensions": head("POST /v1/games", CHUNKED)
    + b"%X;a=b\r\n%b\r\n0;c\r\n\r\n" % (len(NEW_GAME), NEW_GAME),
    "a byte a chunk": head("POST /v1/games", CHUNKED) + chunks(*(b"%c" % byte for byte in NEW_GAME), b""),
    "with empty lines in it": head("POST /v1/games", f"Content-Length: {len(NEW_GAME) + 4}") + b"\r\n\r\n" + NEW_GAME,
    "with an offer of a WebSocket": head("POST /v1/games", "Connection: Upgrade", "Upgrade: websocket", LENGTH)
    + NEW_GAME,
    "with no Host": head("POST /v1/games", LENGTH).replace(b"Host: localhost\r\n", b"") + NEW_GAME,
    "with headers repeated": head(
        "POST /v1/games", LENGTH, "Host: localhost", *["Content-Type: a/b", "User-Agent: c"] * 2
    )
    + NEW_GAME,
    "through a proxy, to a host that is no IDNA": head("POST http://xn--a/v1/games", LENGTH) + NEW_GAME,
    "with many cookies": head("POST /v1/games", f"Cookie: {'c' * (MAX_HEAD_BYTES - 200)}", LENGTH) + NEW_GAME,
}


@pytest.mark.parametrize("piece_bytes", [7, 2**20])
@pytest.mark.parametrize("way", WAYS_TO_SEND_A_BODY)
def test_a_body_arrives_however_it_is_framed_and_the_connection_goes_on(replica, way, piece_bytes):
    request = WAYS_TO_SEND_A_BODY[way]
    with Wire(replica) as wire:
        for _ in range(2):
            for start in range(0, len(request), piece_bytes):
                wire.send(request[start : start + piece_bytes])
            assert set(wire.answer().json()["seatTokens"]) == {"ana", "ben"}


@pytest.mark.needs_programs
@pytest.mark.parametrize("flag", ["--http2", "--http1.0", "-HExpect: 100-continue", "-HTransfer-Encoding: chunked"])
def test_curl_is_understood_with_any_of_its_flags(open_replica, flag):
    command = ["curl", "-sS", "--noproxy", "*", flag, "-d", NEW_GAME, f"{open_replica.http}/v1/games"]
    assert b'"seatTokens"' in subprocess.run(command, capture_output=True, check=True).stdout


def test_a_client_that_expects_100_continue_is_told_to_go_on(replica):
    with Wire(replica, head("POST /v1/games", LENGTH, "Expect: 100-continue")) as wire:
        assert wire.answer().status_code == 100
        wire.send(NEW_GAME)
        assert wire.answer().status_code == 200


def test_a_refusal_in_place_of_100_continue_ends_the_connection(replica):
    with Wire(replica, head("POST /nowhere", LENGTH, "Expect: 100-continue")) as wire:
        assert_refused(wire.answer(), 404, "ROUTE_NOT_FOUND")
        assert wire.has_ended()


NOT_HTTP = {
    "words": (b"hello there\r\n", "not valid HTTP/1.1"),
    "gRPC": (b"PRI * HTTP/2.0\r\n\r\nSM\r\n\r\n", "gRPC has a port of its own"),
    "TLS": (tls_greeting(), "Use http://"),
    "a proxy's request": (head("CONNECT localhost:1"), "meant for a proxy"),
    "a URL that is not ASCII": (head("GET /v1/games/zoë"), "Percent-encode"),
    "a query that is not ASCII": (head("GET /v1/games/g?playerId=zoë"), "Percent-encode"),
    "a space in the URL": (head("GET /v1/games/my game"), "not valid HTTP/1.1"),
    "a header with no colon": (head("GET /healthz", "Bearer abc"), "header"),
    "a negative length": (head("POST /v1/games", "Content-Length: -1"), "Content-Length"),
    "two lengths": (head("POST /v1/games", "Content-Length: 1", "Content-Length: 2"), "Content-Length"),
    "a length and chunks": (head("POST /v1/games", LENGTH, CHUNKED), "Content-Length"),
    "bare line feeds": (b"GET /healthz HTTP/1.1\nHost: localhost\n\n", "CRLF"),
    "a length behind a bare line feed": (
        head("GET /healthz", "User-Agent: a", "User-Agent: b\nContent-Length: 5"),
        "CRLF",
    ),
    "a URL that is no path": (head("GET *"), "URL that is not valid"),
    "an empty framing": (head("POST /v1/games", "Transfer-Encoding:", LENGTH) + NEW_GAME, "Transfer-Encoding"),
    "an unknown framing": (head("POST /v1/games", "Transfer-Encoding: gzip"), "Transfer-Encoding"),
    "a chunk that is too long": (head("POST /v1/games", CHUNKED) + b"1\r\n{}\r\n0\r\n\r\n", "chunk size"),
    "chunks that do not end": (head("POST /v1/games", CHUNKED) + b"0\r\n" + HEALTH, "empty line"),
    "chunks that are none": (head("POST /v1/games", CHUNKED) + NEW_GAME, "chunk size"),
}


@pytest.mark.parametrize("case", NOT_HTTP)
def test_bad_http_gets_the_error_body_with_its_cause(replica, case):
    request, cause = NOT_HTTP[case]
    with Wire(replica, request) as wire:
        assert_refused(wire.answer(), 400, "INVALID_FIELD", cause, field="request")
        assert wire.has_ended()


@pytest.mark.parametrize(
    "bad", [b"hello there\r\n", head("POST /v1/games", CHUNKED) + b"no chunk"], ids=["head", "body"]
)
def test_requests_before_a_bad_one_are_answered_first(replica, bad):
    with Wire(replica, WAYS_TO_SEND_A_BODY["plain"] + HEALTH + bad) as wire:
        assert [wire.answer().status_code for _ in range(3)] == [200, 200, 400]
        assert wire.has_ended()


def test_two_hosts_are_refused_by_name(replica):
    with Wire(replica, head("GET /healthz", "Host: other.example")) as wire:
        assert_refused(wire.answer(), 400, "INVALID_FIELD", "twice", field="host")


@pytest.mark.parametrize(
    ("url", "name", "code"),
    [("http://rebound.example", "localhost", 403), ("HTTP://me@localhost:1", "other.example", 200)],
)
def test_the_host_of_a_whole_url_takes_the_place_of_the_header(open_replica, url, name, code):
    with Wire(open_replica, f"GET {url}/healthz HTTP/1.1\r\nHost: {name}\r\n\r\n".encode()) as wire:
        assert wire.answer().status_code == code


def test_chunks_in_http_1_0_end_the_connection(replica):
    request = head("POST /v1/games", CHUNKED, "Connection: keep-alive").replace(b"/1.1", b"/1.0")
    with Wire(replica, request + chunks(NEW_GAME, b"") + HEALTH) as wire:
        assert wire.answer().status_code == 200
        assert wire.has_ended()


def test_a_body_that_its_route_does_not_read_never_passes_for_a_request(replica):
    with Wire(replica, head("GET /healthz", f"Content-Length: {len(HEALTH)}") + HEALTH + head("GET /nowhere")) as wire:
        assert [wire.answer().status_code for _ in range(2)] == [200, 404]


def test_a_move_is_made_although_its_sender_does_not_wait(replica, host, game):
    move = b'{"playerId": "ana", "move": {"reveal": 0}}'
    with Wire(replica, head(f"POST {game.path}/moves", f"Content-Length: {len(move)}") + move):
        pass
    wait_until(lambda: host.get(game.path).json()["game"]["version"] == 2)


@pytest.mark.parametrize(
    ("sent", "code"), [(HEALTH, 200), (head("GET /v1/games"), 200), (b"hello\r\n", 400)], ids=["probe", "call", "bad"]
)
def test_a_client_that_ends_its_sending_still_gets_its_answer(replica, sent, code):
    with Wire(replica, sent) as wire:
        wire.socket.shutdown(socket.SHUT_WR)
        assert wire.answer().status_code == code
        assert wire.has_ended()


def test_a_stream_over_http_1_0_ends_with_its_connection(replica, host, game):
    host.post(f"{game.path}:abort")
    with Wire(replica, head(f"GET {game.path}:watch", "Connection: keep-alive").replace(b"/1.1", b"/1.0")) as wire:
        assert b"PHASE_ABORTED" in wire.incoming.read()


ENDLESS = {
    "URL": b"GET /",
    "header": b"GET / HTTP/1.1\r\nCookie: ",
    "body": head("POST /v1/games", f"Content-Length: {2**40}"),
    "chunk": head("POST /v1/games", CHUNKED) + b"fffffffff\r\n",
    "chunk extension": head("POST /v1/games", CHUNKED) + b"1;",
    "trailer": head("POST /v1/games", CHUNKED) + b"0\r\nNote: ",
}


@pytest.mark.parametrize("part", ENDLESS)
def test_a_client_that_sends_more_than_the_server_has_memory_can_still_read_its_413(replica, part):
    with Wire(replica, ENDLESS[part]) as wire:
        for _ in range(128):
            wire.send(MEGABYTE)
        assert_refused(wire.answer(), 413, "REQUEST_TOO_LARGE")
        assert wire.has_ended()


@pytest.mark.parametrize("headers", [["a: b"] * MAX_HEADERS, ["a: b"] * 5000, [f"a: {'b' * (MAX_HEAD_BYTES + 4096)}"]])
def test_a_head_that_is_too_large_is_refused_also_when_it_comes_at_once(replica, headers):
    with Wire(replica, head("GET /healthz", *headers)) as wire:
        assert_refused(wire.answer(), 413, "REQUEST_TOO_LARGE", "headers")


@pytest.mark.parametrize("frame", [bytes, lambda body: iter([body[:100], body[100:]])], ids=["length", "chunks"])
def test_a_body_may_have_64_kib_and_no_more(host, frame):
    assert host.post("/v1/games", content=frame(NEW_GAME.ljust(MAX_REQUEST_BYTES))).status_code == 200
    response = host.post("/v1/games", content=frame(NEW_GAME.ljust(MAX_REQUEST_BYTES + 1)))
    assert_refused(response, 413, "REQUEST_TOO_LARGE", "65536")
    assert "retry-after" not in response.headers


def test_a_declared_length_that_is_too_large_is_refused_before_the_body(replica):
    with Wire(replica, head("POST /v1/games", "Content-Length: 70000", "Expect: 100-continue")) as wire:
        assert_refused(wire.answer(), 413, "REQUEST_TOO_LARGE")


def test_a_flood_of_pipelined_requests_is_answered_in_part_and_ended(replica):
    with Wire(replica, HEALTH * 100_000) as wire:
        answers = wire.incoming.read()
    assert MAX_PIPELINED < answers.count(b"HTTP/1.1 200") == answers.count(b'{"status":"ok"}') < 100_000


def test_requests_that_stop_halfway_are_refused_and_hold_up_nobody(hasty_replica, replica, host):
    halves = [HEALTH[:-2], head("POST /v1/games", LENGTH) + NEW_GAME[:-1], head("POST /v1/games", CHUNKED)]
    with ExitStack() as stack:
        for half in halves * 50:
            stack.enter_context(Wire(replica, half))
        create_game(host)
        for wire in [stack.enter_context(Wire(hasty_replica, half)) for half in halves]:
            assert_refused(wire.answer(), 408, "REQUEST_TOO_SLOW", "Content-Length")
            assert wire.has_ended()


def test_a_trickle_does_not_put_off_the_deadline(hasty_replica):
    with Wire(hasty_replica, b"GET / HTTP/1.1\r\nCookie: ") as wire:
        wait_until(lambda: wire.send(b"x") or select.select([wire.socket], [], [], 0)[0])
        assert_refused(wire.answer(), 408, "REQUEST_TOO_SLOW")


def test_a_connection_that_never_speaks_is_closed_while_an_idle_one_and_a_stream_stay(hasty_replica, hasty_host):
    watch = head(f"GET {create_game(hasty_host).path}:watch")
    with Wire(hasty_replica, HEALTH) as idle, Wire(hasty_replica, watch) as stream:
        assert idle.answer().status_code == stream.answer().status_code == 200
        with Wire(hasty_replica) as silent:
            assert silent.has_ended()
        idle.send(HEALTH)
        assert idle.answer().status_code == 200
        assert is_connected(hasty_replica, stream)


def test_a_connection_that_stays_idle_is_closed_but_a_request_that_has_begun_gets_its_time(running):
    replica = running(Replica(skyjo=(sys.executable, "-c", IDLE_FOR_A_MOMENT)))
    with Wire(replica, HEALTH) as idle, Wire(replica, HEALTH) as slow:
        assert idle.answer().status_code == slow.answer().status_code == 200
        with Wire(replica) as silent:  # takes half of the idle time
            assert silent.has_ended()
        slow.send(HEALTH[:-2])
        assert idle.has_ended()
        assert_refused(slow.answer(), 408, "REQUEST_TOO_SLOW")


def is_connected(replica, wire):
    port = wire.socket.getsockname()[1]
    return any(each.raddr and each.raddr.port == port for each in psutil.Process(replica.pid).net_connections())


def test_a_client_that_reads_nothing_is_cut_off(hasty_replica):
    with Wire(hasty_replica) as wire, pytest.raises(ConnectionError):
        wire.socket.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 4096)
        wait_until(lambda: wire.send(head("GET /openapi.json") * 4))


def test_over_tls_a_refusal_arrives_and_half_a_request_does_not_hold_up_a_stop(running, tmp_path):
    authority, pem = trustme.CA(), tmp_path / "server.pem"
    authority.issue_cert("localhost").private_key_and_cert_chain_pem.write_to_path(pem)
    replica = running(Replica(skyjo=(sys.executable, "-c", SHORT_GRACE), tls_cert=pem, tls_key=pem))
    context = ssl.create_default_context()
    authority.configure_trust(context)
    with Wire(replica, ENDLESS["header"] + MEGABYTE, tls=context) as wire:
        assert_refused(wire.answer(), 413, "REQUEST_TOO_LARGE")
    with Wire(replica, head("POST /v1/games", LENGTH, "Expect: 100-continue"), tls=context) as wire:
        assert wire.answer().status_code == 100
        assert replica.terminate() == 0
    assert "Traceback" not in replica.output and API_KEY not in replica.output
