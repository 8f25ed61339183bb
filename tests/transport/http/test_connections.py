"""Bad, huge and slow requests get a clear refusal from a server that is under a memory cap."""

import select
import socket
import ssl
import subprocess
import sys
from contextlib import ExitStack, nullcontext, suppress

import psutil
import pytest
import trustme

from skyjo.transport.http.connection import MAX_HEAD_BYTES, MAX_HEADERS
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
connection.IDLE_LIMIT = 3800
connection.ARRIVAL_LIMIT = 2000
main()
"""
SHORT_GRACE = """
from skyjo.cli import main
from skyjo import server
server.GRACE = 200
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
    "h2c": head("POST /v1/games", *H2C, LENGTH) + NEW_GAME,
    "h2c, chunked": head("POST /v1/games", *H2C, CHUNKED) + chunks(NEW_GAME, b""),
    "h2c, long": head("POST /v1/games", *H2C, "Content-Length: 9000") + NEW_GAME.rjust(9000),
    "through a proxy": head("POST http://localhost/v1/games", LENGTH) + NEW_GAME,
    "a byte a chunk": head("POST /v1/games", CHUNKED) + chunks(*(b"%c" % byte for byte in NEW_GAME), b""),
    "with empty lines in it": head("POST /v1/games", f"Content-Length: {len(NEW_GAME) + 4}") + b"\r\n\r\n" + NEW_GAME,
    "with an offer of a WebSocket": head("POST /v1/games", "Connection: Upgrade", "Upgrade: websocket", LENGTH)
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


def test_a_refusal_in_place_of_100_continue_ends_the_connection(hasty_replica):
    with Wire(hasty_replica, head("POST /nowhere", LENGTH, "Expect: 100-continue")) as wire:
        assert_refused(wire.answer(), 404, "ROUTE_NOT_FOUND")
        assert wire.has_ended()


NOT_HTTP = {
    "words": (b"hello there\r\n", "not valid HTTP/1.1"),
    "gRPC": (b"PRI * HTTP/2.0\r\n\r\nSM\r\n\r\n", "gRPC has a port of its own"),
    "TLS": (tls_greeting(), "HTTPS traffic on an HTTP port"),
    "no Host": (HEALTH.replace(b"Host: localhost\r\n", b""), "Missing 'Host'"),
    "two hosts": (head("GET /healthz", "Host: other.example"), "Duplicate 'Host'"),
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
        "CR after header value",
    ),
    "a URL that is no path": (head("GET *"), "URL that is not valid"),
    "an unknown framing": (head("POST /v1/games", "Transfer-Encoding: gzip"), "Transfer-Encoding"),
    "a chunk that is too long": (head("POST /v1/games", CHUNKED) + b"1\r\n{}\r\n0\r\n\r\n", "after chunk data"),
    "chunks that do not end": (head("POST /v1/games", CHUNKED) + b"0\r\n" + HEALTH, "header"),
    "chunks that are none": (head("POST /v1/games", CHUNKED) + NEW_GAME, "chunk size"),
}


@pytest.mark.parametrize("case", NOT_HTTP)
def test_bad_http_gets_the_error_body_with_its_cause(replica, case):
    request, cause = NOT_HTTP[case]
    with Wire(replica, request) as wire:
        assert_refused(wire.answer(), 400, "INVALID_FIELD", cause, field="request")
        assert wire.has_ended()


def test_a_bad_chunk_after_its_head_is_refused_by_the_deadline(hasty_replica):
    with Wire(hasty_replica, head("POST /v1/games", CHUNKED, "Expect: 100-continue")) as wire:
        assert wire.answer().status_code == 100
        wire.send(b"no chunk")
        assert_refused(wire.answer(), 408, "REQUEST_TOO_SLOW", "chunks")
        assert wire.has_ended()


def test_a_request_meant_for_a_proxy_is_refused(replica):
    with Wire(replica, head("CONNECT localhost:1")) as wire:
        assert_refused(wire.answer(), 405, "METHOD_NOT_ALLOWED")


@pytest.mark.parametrize(
    ("url", "name", "code"),
    [("http://rebound.example", "localhost", 403), ("HTTP://me@localhost:1", "other.example", 200)],
)
def test_the_host_of_a_whole_url_takes_the_place_of_the_header(open_replica, url, name, code):
    with Wire(open_replica, f"GET {url}/healthz HTTP/1.1\r\nHost: {name}\r\n\r\n".encode()) as wire:
        assert wire.answer().status_code == code


DOUBTFUL_ENDS = {
    "chunks in HTTP/1.0": head("POST /v1/games", CHUNKED, "Connection: keep-alive").replace(b"/1.1", b"/1.0")
    + chunks(NEW_GAME, b""),
    "an empty framing": head("POST /v1/games", "Transfer-Encoding:", LENGTH) + NEW_GAME,
    "a trailer": head("POST /v1/games", CHUNKED) + chunks(NEW_GAME) + b"0\r\nAuthorization: 0\r\n\r\n",
    "extensions": head("POST /v1/games", CHUNKED) + b"%X;a=b\r\n%b\r\n0;c\r\n\r\n" % (len(NEW_GAME), NEW_GAME),
}


@pytest.mark.parametrize("behind", [b"", HEALTH], ids=["alone", "with a request behind it"])
@pytest.mark.parametrize("case", DOUBTFUL_ENDS)
def test_a_request_that_could_spill_into_the_next_is_served_and_ends_the_connection(replica, case, behind):
    with Wire(replica, DOUBTFUL_ENDS[case] + behind) as wire:
        assert set(wire.answer().json()["seatTokens"]) == {"ana", "ben"}
        assert wire.has_ended()


def test_a_trailer_never_becomes_the_credential_of_the_request_behind_it(replica):
    first = (
        head("POST /v1/games", CHUNKED) + chunks(NEW_GAME) + b"0\r\nAuthorization: Bearer %b\r\n\r\n" % API_KEY.encode()
    )
    second = f"POST /v1/games HTTP/1.1\r\nHost: a\r\n{CHUNKED}\r\n\r\n".encode() + chunks(NEW_GAME, b"")
    with Wire(replica, first + second) as wire:
        assert wire.answer().status_code == 200
        assert_refused(wire.answer(), 400, "INVALID_FIELD", "chunked", field="request")
        assert wire.has_ended()


def test_a_whole_url_without_a_path_is_the_root(replica):
    with Wire(replica, head("GET http://localhost")) as wire:
        assert wire.answer().headers["content-type"].startswith("text/html")


def test_a_request_that_comes_while_answers_wait_for_a_slow_reader_is_no_head_that_is_too_large(replica):
    body = NEW_GAME.ljust(MAX_REQUEST_BYTES)
    with Wire(replica, head("GET /openapi.json") * 100) as wire:
        wait_until(lambda: select.select([wire.socket], [], [], 0)[0])
        with Wire(replica, HEALTH) as other:
            assert other.answer().status_code == 200
        codes = [wire.answer().status_code for _ in range(70)]
        wire.send(head("POST /v1/games", f"Content-Length: {len(body)}") + body)
        assert codes + [wire.answer().status_code for _ in range(31)] == [200] * 101


def test_a_hang_up_in_a_websockets_handshake_is_no_error(replica):
    upgrade = "Connection: Upgrade", "Upgrade: websocket", "Sec-WebSocket-Version: 13"
    for _ in range(10):
        with Wire(replica, head("GET /v1/session", *upgrade, f"Sec-WebSocket-Key: {'A' * 22}==")):
            pass
    with Wire(replica, HEALTH) as wire:
        assert wire.answer().status_code == 200
    assert "Internal error" not in replica.output


def test_a_body_that_its_route_does_not_read_never_passes_for_a_request(replica):
    with Wire(replica, head("GET /healthz", f"Content-Length: {len(HEALTH)}") + HEALTH + head("GET /nowhere")) as wire:
        assert [wire.answer().status_code for _ in range(2)] == [200, 404]


def test_a_move_is_made_although_its_sender_does_not_wait(replica, host, game):
    move = b'{"playerId": "ana", "move": {"reveal": 0}}'
    with Wire(replica, head(f"POST {game.path}/moves", f"Content-Length: {len(move)}") + move):
        pass
    wait_until(lambda: host.get(game.path).json()["game"]["version"] == 2)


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
        # Only the sender of a body may finish. No real client sends an endless head before it reads.
        with nullcontext() if part in ("body", "chunk") else suppress(ConnectionError):
            for _ in range(128):
                wire.send(MEGABYTE)
        answer = wire.answer()
        assert_refused(answer, 413, "REQUEST_TOO_LARGE")
        assert answer.headers.get("connection", "close") == "close"


def test_a_refused_body_is_discarded_only_for_a_while(hasty_replica):
    with Wire(hasty_replica, ENDLESS["body"] + MEGABYTE) as wire:
        assert_refused(wire.answer(), 413, "REQUEST_TOO_LARGE")
        assert wire.has_ended()


@pytest.mark.parametrize("end", [b"\r\n", b""], ids=["whole", "unfinished"])
def test_many_headers_that_are_too_large_only_together_are_refused_at_once(replica, end):
    headers = [f"a{number}: {'b' * 1000}" for number in range(MAX_HEAD_BYTES // 1000 + 1)]
    with Wire(replica, head("GET /healthz", *headers)[:-2] + end) as wire:
        assert_refused(wire.answer(), 413, "REQUEST_TOO_LARGE", "headers")


def test_a_head_may_have_100_headers(replica):
    with Wire(replica, head("GET /healthz", *["a: b"] * (MAX_HEADERS - 2))) as wire:
        assert wire.answer().status_code == 200


def test_headers_that_are_sent_behind_a_stream_are_not_kept(replica, game):
    header = b"a: %b\r\n" % (b"b" * (MAX_HEAD_BYTES - 10))
    with ExitStack() as stack:
        for _ in range(50):  # Together they send more than the server has memory.
            wire = stack.enter_context(Wire(replica, head(f"GET {game.path}:watch")))
            assert wire.answer().status_code == 200
            wire.send(HEALTH[:-2] + header * (MAX_HEADERS - 3))
        with Wire(replica, HEALTH) as other:
            assert other.answer().status_code == 200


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


def test_a_flood_of_pipelined_requests_is_read_only_as_fast_as_it_is_answered(replica):
    with Wire(replica, HEALTH * 1000) as wire:
        assert {wire.answer().status_code for _ in range(100)} == {200}
        wire.socket.settimeout(1)
        with pytest.raises((TimeoutError, ConnectionError)):
            wire.send(HEALTH * 2_000_000)  # more than the server has memory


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
