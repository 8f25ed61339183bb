"""From a verb and a path to a method and its request."""

import re
from collections.abc import Mapping
from typing import Any
from urllib.parse import parse_qsl

from google.protobuf.message import Message

from skyjo.model.refusals import Reason, Refusal
from skyjo.transport.methods import METHODS, OPEN_SESSION, Method
from skyjo.transport.protojson.reading import read_body, read_fields

Parameters = list[tuple[str, Any]]


def _routes() -> list[tuple[re.Pattern[str], dict[str, Method]]]:
    by_path: dict[str, dict[str, Method]] = {}
    for method in METHODS.values():
        verbs = ["GET", "HEAD"] if method.http_verb == "GET" else [method.http_verb]
        by_path.setdefault(method.http_path, {}).update(dict.fromkeys(verbs, method))
    by_path[OPEN_SESSION.http_path] = {OPEN_SESSION.http_verb: OPEN_SESSION}
    # A field stops at a colon, so {game_id} never swallows the verb of abc:watch.
    return [
        (re.compile(re.sub(r"\{(\w+)\}", r"(?P<\1>[^/:]+)", path) + "/?"), verbs) for path, verbs in by_path.items()
    ]


_ROUTES = _routes()


def find_route(path: str) -> tuple[Mapping[str, Method], Parameters]:
    """Finds a path's methods by verb, and the fields in it. Raises `ROUTE_NOT_FOUND`."""
    for pattern, methods in _ROUTES:
        if found := pattern.fullmatch(path):
            return methods, list(found.groupdict().items())
    raise Refusal(Reason.ROUTE_NOT_FOUND, "There is nothing at this path. /openapi.json lists the routes.")


def read_query(query: str) -> Parameters:
    """The names and values in a query string, in their order."""
    # Bytes that are not UTF-8 are kept as surrogates, for the field that holds them to be refused by name.
    return parse_qsl(query, keep_blank_values=True, errors="surrogateescape") if query else []


def read_request(method: Method, parameters: Parameters, body: bytes) -> Message:
    """Builds a method's request from the path, the query and the body together."""
    descriptor: Any = method.request.DESCRIPTOR
    return method.request(**read_fields(descriptor, (*parameters, *read_body(body))))
