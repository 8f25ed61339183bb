"""A web page cannot drive a server that has not named it."""

import pytest

from skyjo.cli._settings import origins
from tests.transport.http.calling import FRIENDLY_ORIGIN, PLAYERS, assert_refused

PREFLIGHT = {"access-control-request-method": "DELETE", "access-control-request-headers": "authorization"}


@pytest.mark.parametrize(
    "origin",
    ["https://other.example", "null", "", f"{FRIENDLY_ORIGIN}.example", "http://table.example", "http://127.0.0.1:1"],
)
def test_a_page_of_another_origin_is_refused_and_changes_nothing(host, game, origin):
    for verb, headers in ("OPTIONS", PREFLIGHT), ("POST", {}):
        response = host.request(verb, f"{game.path}:abort", headers=headers | {"origin": origin})
        assert_refused(response, 403, "NOT_ALLOWED", "SKYJO_CORS_ORIGINS")
        assert "access-control-allow-origin" not in response.headers
    assert host.get(game.path).json()["game"]["phase"] == "PHASE_OPENING"


def test_the_servers_own_pages_may_call(developer, open_replica):
    assert developer.get("/v1/games", headers={"origin": open_replica.http}).status_code == 200


def test_a_named_origin_passes_the_preflight_with_no_credential(stranger):
    response = stranger.options("/v1/games/g", headers=PREFLIGHT | {"origin": FRIENDLY_ORIGIN})
    assert (response.status_code, response.headers["access-control-allow-origin"]) == (204, FRIENDLY_ORIGIN)
    assert "DELETE" in response.headers["access-control-allow-methods"]
    assert {"authorization", "last-event-id"} <= set(response.headers["access-control-allow-headers"].split(", "))


@pytest.mark.parametrize(("rest", "code"), [("", 200), (":watch", 200), ("/record", 400), ("/nothing", 404)])
def test_a_named_origin_may_read_answers_streams_and_errors(host, game, rest, code):
    with host.stream("GET", game.path + rest, headers={"origin": FRIENDLY_ORIGIN}) as response:
        assert (response.status_code, response.headers["access-control-allow-origin"]) == (code, FRIENDLY_ORIGIN)
        assert response.headers["vary"] == "origin"


def test_a_named_origin_may_read_why_its_request_was_refused_and_when_to_retry(stranger):
    headers = {"origin": FRIENDLY_ORIGIN}
    for code, verb, body in (401, "GET", b""), (405, "PUT", b""), (413, "POST", bytes(70_000)):
        response = stranger.request(verb, "/v1/games", headers=headers, content=body)
        assert (response.status_code, response.headers["access-control-allow-origin"]) == (code, FRIENDLY_ORIGIN)
        exposed = response.headers["access-control-expose-headers"].split(", ")
        assert {"retry-after", "www-authenticate", "allow", "etag", "date"} <= set(exposed)


def test_a_named_origin_may_send_any_header(stranger):
    asked = [("access-control-request-headers", names) for names in ("baggage,sentry-trace", "x-requested-with")]
    response = stranger.options("/v1/games", headers=[*PREFLIGHT.items(), *asked, ("origin", FRIENDLY_ORIGIN)])
    allowed = response.headers["access-control-allow-headers"].replace(" ", "").split(",")
    assert {"authorization", "baggage", "sentry-trace", "x-requested-with"} <= set(allowed)
    assert response.headers["vary"] == "origin, access-control-request-headers"
    assert response.headers["access-control-max-age"] == "7200"


def test_what_is_no_list_of_header_names_is_not_sent_back(stranger):
    headers = PREFLIGHT | {"origin": FRIENDLY_ORIGIN, "access-control-request-headers": b"<z\xff>"}
    response = stranger.options("/v1/games", headers=headers)
    assert response.status_code == 204 and "<" not in response.headers["access-control-allow-headers"]


@pytest.mark.parametrize("headers", [{}, {"origin": "https://other.example"}, {"if-none-match": "*"}])
def test_a_cache_cannot_give_a_named_origin_the_page_that_another_got(stranger, headers):
    response = stranger.get("/openapi.json", headers=headers)
    assert response.status_code in (200, 304) and response.headers["vary"] == "origin"
    assert "access-control-allow-origin" not in response.headers


LISTED = [
    "https://pr-12.preview.example",
    "https://a.b.preview.example",
    "https://A.Preview.Example.:443",
    "http://xn--bcher-kva.example",
    "http://[2001:db8::1]:3000",
    "app://local",
]
NOT_LISTED = [
    "https://preview.example",
    "https://.preview.example",
    "https://a..preview.example",
    "https://notpreview.example",
    "https://a.preview.example.other.example",
    "https://a.previewxexample",
    "http://a.preview.example",
    "http://a.preview.example:443",
    "https://a.preview.example:8443",
    "https://a.preview.example:0",
    "https://*.preview.example",
    "https://other.example/.preview.example",
    "https://other.example#.preview.example",
    "https://other.example@a.preview.example",
    "https://other.example https://a.preview.example",
    "https://a.table.example",
    "http://[2001:db8::1]",
    "http://[]@",
    "http://[]",
]


def test_a_wildcard_takes_every_subdomain_and_nothing_else(host):
    answers = {origin: host.get("/healthz", headers={"origin": origin}) for origin in LISTED + NOT_LISTED}
    allowed = [answer.headers.get("access-control-allow-origin", answer.status_code) for answer in answers.values()]
    assert allowed == LISTED + [403] * len(NOT_LISTED)


@pytest.mark.parametrize(
    ("written", "sent"),
    [
        ("https://*.Preview.Example.:0443/", "https://*.preview.example"),
        ("https://*.BÜCHER.example", "https://*.xn--bcher-kva.example"),
        ("https://faß.example", "https://xn--fa-hia.example"),
        ("https://例え。テスト:8443", "https://xn--r8jz45g.xn--zckzah:8443"),
        ("http://[0:0:0:0:0:0:0:1]:80", "http://[::1]"),
        ("http://my_app:443", "http://my_app:443"),
    ],
)
def test_the_setting_takes_any_spelling_of_an_origin(written, sent):
    assert origins(f" {written}, ") == (sent,)


@pytest.mark.parametrize(
    "written",
    [
        "*",
        "null",
        "*.a.example",
        "https://*",
        "https://*.",
        "https://pr-*.a.example",
        "https://a.*.example",
        "https://*.*.example",
        "http://*.0.0.1",
        "https://a.example:*",
        "https://a.example/table",
        "https://.",
    ],
)
def test_the_setting_refuses_any_other_wildcard(written):
    with pytest.raises(ValueError, match=r"is not an origin.*https://\*\.example\.com"):
        origins(written)


@pytest.mark.parametrize(
    ("name", "origin", "code"),
    [
        ("skyjo.example:443", "https://skyjo.example", 200),
        ("skyjo.example", "http://skyjo.example:80", 200),
        ("Skyjo.Example:", "https://skyjo.example", 200),
        ("skyjo.example:8443", "https://skyjo.example.:8443", 200),
        ("[2001:DB8:0:0:0:0:0:1]:8080", "http://[2001:db8::1]:8080", 200),
        ("[::ffff:192.0.2.1]", "http://[::ffff:c000:201]", 200),
        ("skyjo.example:443", "http://skyjo.example", 403),
        ("skyjo.example:80", "https://skyjo.example", 403),
        ("skyjo.example", "app://skyjo.example", 403),
    ],
)
def test_two_spellings_of_the_servers_own_origin_are_the_same(host, name, origin, code):
    assert host.get("/v1/games", headers={"host": name, "origin": origin}).status_code == code


def test_a_proxy_that_drops_the_port_from_host_is_told_what_to_set(host):
    response = host.get("/v1/games", headers={"host": "skyjo.example", "origin": "https://skyjo.example:8443"})
    assert_refused(response, 403, "NOT_ALLOWED", "the Host header: it is 'skyjo.example'")
    assert "proxy_set_header Host $http_host" in response.text


@pytest.mark.parametrize("origin", ["http://localhost:3000", "http://localhost", "http://127.0.0.1:8080", "null"])
def test_without_a_key_another_page_of_this_machine_is_refused_whatever_it_claims(developer, origin):
    claims = {"x-forwarded-host": origin.removeprefix("http://"), "sec-fetch-site": "same-origin"}
    response = developer.post("/v1/games", headers={"host": "localhost:8080", "origin": origin} | claims)
    assert_refused(response, 403, "NOT_ALLOWED", "SKYJO_CORS_ORIGINS")


@pytest.mark.parametrize("name", ["rebound.example", "localhost.example:8080", "127.0.0.1.example", "[::1", "[]@"])
def test_without_a_key_a_host_that_is_no_loopback_name_is_refused(developer, name):
    response = developer.post(
        "/v1/games", json={"players": PLAYERS}, headers={"host": name, "origin": f"http://{name}"}
    )
    assert_refused(response, 403, "NOT_ALLOWED", "Host")


@pytest.mark.parametrize("name", ["localhost", "LOCALHOST:8080", "skyjo.localhost", "127.0.0.2:80", "[::1]:8080"])
def test_without_a_key_any_loopback_name_will_do(developer, name):
    assert developer.get("/v1/games", headers={"host": name}).status_code == 200


def test_with_a_key_the_server_may_have_any_name(host):
    headers = {"host": "skyjo.example", "origin": "https://skyjo.example"}
    assert host.get("/v1/games", headers=headers).status_code == 200
