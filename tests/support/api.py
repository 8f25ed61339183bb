"""The API as a caller sees it, with one interface over gRPC and over HTTP. It never retries."""

import json
import re
import sys
from contextlib import asynccontextmanager, contextmanager
from importlib.util import find_spec
from urllib.parse import quote

import grpc
import httpx
import pytest
from google.protobuf.json_format import MessageToDict, Parse
from google.rpc import error_details_pb2, status_pb2

from skyjo.transport.methods import METHODS
from tests.support.processes import API_KEY
from tests.support.waiting import WAIT_SECONDS

# httpx tries this import many times in each call. Searching the path in vain takes a third of the call's time.
if find_spec("sniffio") is None:
    sys.modules["sniffio"] = None


class Refused(Exception):
    """`reason` is None if the connection failed, and the server said nothing."""

    def __init__(self, status, message, reason=None, metadata=None, retry_delay=None):
        super().__init__(f"{status} {reason}: {message}")
        self.status = status
        self.message = message
        self.reason = reason
        self.metadata = metadata or {}
        self.retry_delay = retry_delay


@contextmanager
def refused(reason, **metadata):
    with pytest.raises(Refused) as caught:
        yield caught
    assert caught.value.reason == reason
    assert metadata.items() <= caught.value.metadata.items()


class Api:
    """`await api.GetGame(game_id="g")` calls as the host; `credential=` sends another, or with None, none.

    A stream is `async with api.WatchGame(...) as messages`, and yields an async iterator.
    """

    def __getattr__(self, name):
        if name not in METHODS:
            raise AttributeError(name)
        method = METHODS[name]

        def invoke(credential=API_KEY, **fields):
            headers = {"authorization": f"Bearer {credential}"} if credential else {}
            return (self._stream if method.is_stream else self._call)(method, method.request(**fields), headers)

        return invoke

    async def __aenter__(self):
        return self

    async def __aexit__(self, *_):
        await self.close()


def channel_to(replica):
    options = [("grpc.use_local_subchannel_pool", 1), ("grpc.enable_http_proxy", 0)]
    options += [(f"grpc.{bound}_reconnect_backoff_ms", 100) for bound in ("initial", "max")]
    return grpc.aio.insecure_channel(replica.grpc, options)


class GrpcApi(Api):
    def __init__(self, replica):
        self.channel = channel_to(replica)

    async def close(self):
        await self.channel.close()

    def _start(self, kind, method, request, headers, timeout):
        path = f"/skyjo.v1.GameService/{method.name}"
        stub = kind(path, method.request.SerializeToString, method.response.FromString)
        return stub(request, metadata=tuple(headers.items()), timeout=timeout)

    async def _call(self, method, request, headers):
        try:
            return await self._start(self.channel.unary_unary, method, request, headers, WAIT_SECONDS)
        except grpc.aio.AioRpcError as error:
            raise refusal_from_grpc(error) from None

    @asynccontextmanager
    async def _stream(self, method, request, headers):
        call = self._start(self.channel.unary_stream, method, request, headers, None)

        async def messages():
            try:
                async for message in call:
                    yield message
            except grpc.aio.AioRpcError as error:
                raise refusal_from_grpc(error) from None

        try:
            yield messages()
        finally:
            call.cancel()


def refusal_from_grpc(error):
    trailers = dict(tuple(error.trailing_metadata() or ()))
    info, retry = error_details_pb2.ErrorInfo(), error_details_pb2.RetryInfo()
    for detail in status_pb2.Status.FromString(trailers.get("grpc-status-details-bin", b"")).details:
        assert detail.Unpack(retry) or (detail.Unpack(info) and info.domain == "skyjo")
    delay = retry.retry_delay.ToMilliseconds() / 1000 if retry.HasField("retry_delay") else None
    return Refused(error.code().name, error.details(), info.reason or None, dict(info.metadata), delay)


class HttpApi(Api):
    def __init__(self, replica):
        timeout, limits = httpx.Timeout(WAIT_SECONDS), httpx.Limits(max_connections=None)
        self.client = httpx.AsyncClient(
            base_url=replica.http, timeout=timeout, limits=limits, trust_env=False, verify=False
        )

    async def close(self):
        await self.client.aclose()

    def _request(self, method, request, headers):
        fields = MessageToDict(request)
        path = re.sub(r"\{game_id\}", lambda _: quote(fields.pop("gameId"), safe=""), method.http_path)
        rest = {"json": fields} if method.has_body else {"params": fields}
        return self.client.build_request(method.http_verb, path, headers=headers, **rest)

    async def _call(self, method, request, headers):
        with _connection_faults():
            response = await self.client.send(self._request(method, request, headers))
        if response.status_code != 200:
            raise refusal_from_json(response.json())
        return Parse(response.content, method.response())

    @asynccontextmanager
    async def _stream(self, method, request, headers):
        with _connection_faults():
            response = await self.client.send(self._request(method, request, headers), stream=True)

        async def messages():
            if response.status_code >= 400:
                raise refusal_from_json(json.loads(await response.aread()))
            with _connection_faults():
                async for event in server_sent_events(response):
                    if event.get("event") == "status":
                        raise refusal_from_json(json.loads(event["data"]))
                    if "data" in event:
                        yield Parse(event["data"], method.response())

        try:
            yield messages()
        finally:
            await response.aclose()


@contextmanager
def _connection_faults():
    try:
        yield
    except httpx.TransportError as error:
        raise Refused("UNAVAILABLE", repr(error)) from None


async def server_sent_events(response):
    """Each event as a dict of its lines. A comment has the key ""."""
    unread = b""
    async for chunk in response.aiter_bytes():
        *events, unread = (unread + chunk).split(b"\n\n")
        for event in events:
            yield dict(line.decode().split(": ", 1) for line in event.split(b"\n"))


def refusal_from_json(body):
    error = body["error"]
    info, *more = error["details"]
    assert (info["@type"], info["domain"]) == ("type.googleapis.com/google.rpc.ErrorInfo", "skyjo")
    delay = float(more[0]["retryDelay"].removesuffix("s")) if more else None
    return Refused(error["status"], error["message"], info["reason"], info["metadata"], delay)
