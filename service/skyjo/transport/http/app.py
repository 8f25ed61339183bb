"""From a request to its answer: a page, a probe, or a call through the gate."""

from collections.abc import Awaitable, Callable
from functools import partial

import msgspec
from aiohttp.web import Response, StreamResponse
from prometheus_client import CONTENT_TYPE_LATEST, generate_latest

from skyjo.games.errors import as_refusal
from skyjo.settings import Settings
from skyjo.transport.gate import Gate
from skyjo.transport.http.exchange import JSON, NO_STORE, Exchange
from skyjo.transport.http.json_out import to_json
from skyjo.transport.http.openapi import openapi_document
from skyjo.transport.http.origins import PREFLIGHT, Origins
from skyjo.transport.http.pages import page, static_pages
from skyjo.transport.http.routes import find_route, read_query, read_request, wrong_verb
from skyjo.transport.http.sse import serve_stream


class App:
    def __init__(self, gate: Gate, settings: Settings) -> None:
        self._gate = gate
        self._origins = Origins(settings)
        self._open_to_all: dict[str, Callable[[Exchange], Awaitable[Response]]] = {
            "/healthz": _alive,
            "/readyz": self._ready,
            "/metrics": _metrics,
            "/openapi.json": page(msgspec.json.encode(openapi_document()), ".json").serve,
            **{path: file.serve for path, file in static_pages().items()},
        }

    async def __call__(self, exchange: Exchange) -> StreamResponse:
        try:
            self._origins.check(exchange)
            if exchange.verb == "OPTIONS" and "access-control-request-method" in exchange.headers:
                return exchange.answer(204, None, PREFLIGHT)
            if serve := self._open_to_all.get(exchange.path):
                if exchange.verb not in ("GET", "HEAD"):
                    raise wrong_verb(["GET", "HEAD"])
                return await serve(exchange)
            return await self._call(exchange)
        except Exception as error:
            return exchange.refuse(as_refusal(error))

    async def _call(self, exchange: Exchange) -> StreamResponse:
        method, parameters = find_route(exchange.verb, exchange.path)
        parameters += read_query(exchange.query)
        if method.is_stream:
            return await serve_stream(self._gate, exchange, method, parameters)
        read = partial(read_request, method, parameters, await exchange.body())
        response = await self._gate.call("http", method, exchange.headers, read)
        return exchange.answer(200, to_json(response, method.response), JSON)

    async def _ready(self, exchange: Exchange) -> Response:
        await self._gate.require_ready()
        return await _alive(exchange)


async def _alive(exchange: Exchange) -> Response:
    return exchange.answer(200, b'{"status":"ok"}', JSON)


async def _metrics(exchange: Exchange) -> Response:
    return exchange.answer(200, generate_latest(), {"content-type": CONTENT_TYPE_LATEST, **NO_STORE})
