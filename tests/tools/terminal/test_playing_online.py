import socket
import socketserver
import threading
from contextlib import contextmanager, suppress

import httpx
import pytest
import trustme

from skyjo.tools.terminal.connection_info import read_connection_info
from skyjo.tools.terminal.remote import RemoteGame
from skyjo.tools.terminal.source import Interruption, Refused
from skyjo.v1.game_pb2 import Move
from tests.support.processes import API_KEY, Replica, free_port
from tests.tools.terminal.hosting import as_host, deal
from tests.tools.terminal.person import QUESTION, Person


@pytest.fixture(scope="module")
def replica():
    with Replica() as replica:
        yield replica


def connect(token, server):
    game = RemoteGame(read_connection_info(token, server))
    updates = game.follow()
    return game, updates, next(updates).game


def test_a_seat_and_a_spectator_see_a_game_to_its_end_through_a_restart(running, replica):
    game_id, token, spectator_token = deal(replica)
    ana = running(Person("play", f"{replica.http}/#game={game_id}&token={token}"))
    # Plain lines, which fit in the terminal's buffer while nobody reads them.
    spectator = running(Person("watch", "--server", replica.http, SKYJO_TOKEN=spectator_token, TERM="dumb"))
    spectator.sees("Round 1")
    ana.plays(moves=4)
    ana.sees(r"Draw \(d\)")
    replica.kill()
    ana.sees("The connection is lost")
    ana.types("d")
    replica.start()
    ana.sees(r"You\S* drew the")
    ana.plays()
    assert (ana.exit_code(), spectator.exit_code()) == (0, 0)
    assert "Connected again" in ana.text
    assert spectator.text.count("ana drew a card") == ana.text.count("You drew the") > 4
    assert "drew the" not in spectator.text
    assert spectator.text[spectator.text.index("Total") :].split() == ana.text[ana.text.index("Total") :].split()
    for person in ana, spectator:
        assert r"[red]\x1b[2J:bell: drew a card" in person.text
        assert "\x1b[2J" not in person.output


def test_a_person_is_told_of_the_clock_of_hints_that_are_off_and_can_leave(running, replica):
    game_id, token, _ = deal(replica, {"playerId": "ben"}, turnTimeout="500s")
    ana = running(Person("play", token, "--server", replica.http.removeprefix("http://")))
    ana.sees(r"\d+ s left")
    ana.sees(QUESTION)
    ana.types("h")
    ana.sees("This game has no hints")
    as_host(replica, f"/{game_id}/moves", playerId="ben", move={"reveal": 11})
    ana.sees(r"ben\S* turned up the \S+ at C4")
    ana.types("leave")
    assert ana.exit_code() == 0
    assert as_host(replica, f"/{game_id}:abort")["game"]["players"][0]["forfeited"]


def test_the_host_watches_by_the_games_id(running, replica):
    game_id, *_ = deal(replica)
    host = running(Person("watch", game_id, "--server", replica.http, SKYJO_API_KEY=API_KEY))
    host.sees("Everyone turns up two cards")
    as_host(replica, f"/{game_id}:abort")
    assert host.exit_code() == 0
    assert "The host ended the game. Nobody won." in host.text


def test_a_replaced_token_ends_the_game_with_its_cause(running, replica):
    game_id, token, _ = deal(replica)
    ana = running(Person("play", token, "--server", replica.http))
    ana.sees(QUESTION)
    as_host(replica, f"/{game_id}:issueToken", playerId="ana", rotate=True)
    assert ana.exit_code() == 1
    assert "wrong or replaced" in ana.text


def test_a_hint_is_a_legal_move_and_a_refusal_keeps_its_reason(replica):
    game, _, view = connect(deal(replica, hints=True)[1], replica.http)
    assert game.hint() in view.legal_moves
    with pytest.raises(Refused) as refusal:
        game.play(Move(draw=Move.Draw()), view.version)
    assert refusal.value.reason == "WRONG_PHASE"


@contextmanager
def losing_the_first_answer(replica):
    """A relay. Yields its address, and the answers that it has had."""
    answers = []

    class Relay(socketserver.BaseRequestHandler):
        def handle(self):
            with socket.create_connection(("127.0.0.1", httpx.URL(replica.http).port)) as upstream:
                request = b""
                while not request.endswith(b"}"):
                    request += self.request.recv(4096)
                upstream.sendall(request.replace(b"\r\n", b"\r\nconnection: close\r\n", 1))
                answers.append(b"".join(iter(lambda: upstream.recv(4096), b"")))
            with suppress(OSError):
                self.request.sendall(answers[-1] if len(answers) > 1 else b"")

    with socketserver.TCPServer(("127.0.0.1", 0), Relay) as relay:
        threading.Thread(target=relay.serve_forever, args=[0.02]).start()
        try:
            yield "{}:{}".format(*relay.server_address), answers
        finally:
            relay.shutdown()


def test_a_move_whose_answer_is_lost_is_made_once(replica):
    _, token, _ = deal(replica, {"playerId": "ben"})
    with losing_the_first_answer(replica) as (address, answers):
        assert RemoteGame(read_connection_info(token, address)).play(Move(reveal=0), seen_version=1) == 2
    assert [b'"duplicate":true' in answer.replace(b" ", b"") for answer in answers] == [False, True]


def test_a_game_restored_from_a_backup_is_followed_from_its_older_version(replica):
    game, updates, _ = connect(deal(replica, {"playerId": "ben"})[1], replica.http)
    replica.kill()
    backup = {file: file.read_bytes() for file in replica.folder.glob("skyjo.db*")}
    replica.start()
    game.play(Move(reveal=0), seen_version=1)
    assert next(each for each in updates if not isinstance(each, Interruption)).game.version == 2
    replica.kill()
    for file, content in backup.items():
        file.write_bytes(content)
    replica.start()
    assert next(each for each in updates if not isinstance(each, Interruption)).game.version == 1


def test_a_certificate_must_be_trusted(running, tmp_path, monkeypatch):
    authority, pem = trustme.CA(), tmp_path / "server.pem"
    authority.issue_cert("127.0.0.1").private_key_and_cert_chain_pem.write_to_path(pem)
    authority.cert_pem.write_to_path(tmp_path / "authority.pem")
    replica = running(Replica(tls_cert=pem, tls_key=pem))
    _, token, _ = deal(replica)
    with pytest.raises(Refused, match="certificate verify failed"):
        connect(token, replica.http)
    monkeypatch.setenv("SSL_CERT_FILE", str(tmp_path / "authority.pem"))
    assert connect(token, replica.http)[2].viewer_id == "ana"


def test_a_wrong_address_is_refused_at_once(replica):
    _, token, _ = deal(replica)
    for server, cause in [
        (f"127.0.0.1:{free_port()}", "Connection refused"),
        (replica.grpc, "Cannot reach a game at"),
        (f"https://{replica.grpc}", "Cannot reach a game at"),
        (f"{replica.http}/elsewhere", "route"),
    ]:
        with pytest.raises(Refused, match=cause):
            connect(token, server)
