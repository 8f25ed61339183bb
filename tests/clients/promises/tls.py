"""The promises about encrypted connections."""

import math
import re

import pytest
import trustme
from grpc import StatusCode

from tests.clients.link import Link
from tests.clients.promises.setting import PEOPLE, Setting, once, raises
from tests.support.processes import Replica

AUTHORITY = trustme.CA()


class Tls(Setting):
    @pytest.fixture(scope="class")
    @classmethod
    def tls_server(cls):
        certificate = AUTHORITY.issue_cert("127.0.0.1").private_key_and_cert_chain_pem
        with certificate.tempfile() as pem, Replica(tls_cert=pem, tls_key=pem) as server:
            yield server

    def test_tls_works_with_a_custom_authority(self, connect, tls_server):
        client = connect(self.address(tls_server), ca=AUTHORITY.cert_pem.bytes())
        game = client.create_game(players=PEOPLE).game
        assert next(iter(client.watch_game(game_id=game.game_id))).game == game
        assert client.seat(game.game_id).view().version == 1


class GrpcTls(Tls):
    @pytest.mark.parametrize(
        ("trust", "host", "cause"),
        [
            ({"tls": True}, "127.0.0.1", "certificate|certification"),
            ({"ca": trustme.CA().cert_pem.bytes()}, "127.0.0.1", "certificate|certification"),
            ({"ca": AUTHORITY.cert_pem.bytes()}, "localhost", "certificate|verification|No name matching"),
        ],
        ids=["the usual authorities", "another authority", "another name"],
    )
    def test_a_certificate_that_is_not_trusted_is_refused_for_good(self, connect, tls_server, trust, host, cause):
        client = connect(tls_server.grpc.replace("127.0.0.1", host), timeout=math.inf, **trust)
        with raises(StatusCode.UNAVAILABLE, "") as caught:
            client.get_game(game_id="any")
        assert re.search(cause, caught.value.message, re.IGNORECASE)

    @once
    def test_a_handshake_that_is_stuck_is_begun_anew(self, connect, tls_server, running):
        link = running(Link(tls_server.grpc))
        link.lose_reply(holding="", silently=True)
        client = connect(link.address, ca=AUTHORITY.cert_pem.bytes(), attempt_timeout=2)
        assert client.create_game(players=PEOPLE).game.version == link.lost_replies == 1


class AuthorityAsText(Setting):
    """For the clients that read an authority's PEM themselves. Go and Java leave that to their platforms."""

    @once
    def test_a_ca_that_is_no_certificate_is_named(self, connect, server):
        with pytest.raises(ValueError, match="no PEM certificate"):
            connect(server.grpc, ca=b"ca.pem")
