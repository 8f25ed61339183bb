import pytest

pytest.register_assert_rewrite("tests.clients.promises", "tests.clients.absence_promises")

from tests.clients.absence_promises import Absences  # noqa: E402
from tests.clients.javascript import Bridge  # noqa: E402
from tests.clients.promises import AUTHORITY, Calls, GrpcTls, Tls, Watches  # noqa: E402


class TestGrpcInNode(Calls, Watches, Absences, GrpcTls):
    @pytest.fixture(scope="class")
    @classmethod
    def form(cls):
        with Bridge().in_node("node") as bridge:
            yield bridge


class TestFetchInNode(Calls, Tls):
    transport = "http"

    @pytest.fixture(scope="class")
    @classmethod
    def form(cls):
        with AUTHORITY.cert_pem.tempfile() as ca, Bridge().in_node("browser", NODE_EXTRA_CA_CERTS=ca) as bridge:
            yield bridge


class TestFetchInChromium(Calls, Watches, Absences):
    transport = "http"
    # Chromium itself sends any request again if a connection that it reused closes before the first byte of a reply.
    test_a_token_is_asked_for_again_but_not_replaced_again = None

    @pytest.fixture(scope="class")
    @classmethod
    def form(cls):
        with Bridge().in_chromium() as bridge:
            yield bridge

    @pytest.fixture(scope="class")
    @classmethod
    def settings(cls, form):
        return {"cors_origins": form.url}
