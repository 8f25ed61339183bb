"""GameService's methods as gRPC handlers."""

import asyncio
from functools import partial
from typing import Any, NoReturn

import grpc
from google.protobuf.message import DecodeError, Message
from google.rpc import status_pb2

from skyjo.engine import Invalid
from skyjo.games.errors import Refusal
from skyjo.transport.gate import Gate, Headers
from skyjo.transport.limits import MAX_REQUEST_BYTES, too_large
from skyjo.transport.methods import METHODS, Method
from skyjo.transport.statuses import STATUSES, details_of

Context = grpc.aio.ServicerContext[bytes, bytes]

# Clients drop trailers above 8 KiB, and a message is in them twice, once percent-encoded.
_LONGEST_MESSAGE_BYTES = 1000


def handlers(gate: Gate) -> "dict[str, grpc.RpcMethodHandler[Any, Any]]":
    return {name: (_stream if method.is_stream else _unary)(gate, method) for name, method in METHODS.items()}


def _unary(gate: Gate, method: Method) -> "grpc.RpcMethodHandler[Any, Any]":
    async def handle(request: bytes, context: Context) -> bytes:
        try:
            response = await gate.call("grpc", method, _headers(context), partial(_parse, method, request))
        except Refusal as refusal:
            await _refuse(context, refusal)
        return response.SerializeToString()

    return grpc.unary_unary_rpc_method_handler(handle)


def _stream(gate: Gate, method: Method) -> "grpc.RpcMethodHandler[Any, Any]":
    async def handle(request: bytes, context: Context) -> None:
        try:
            await gate.stream("grpc", method, _headers(context), partial(_parse, method, request), _Outlet(context))
        except Refusal as refusal:
            await _refuse(context, refusal)

    return grpc.unary_stream_rpc_method_handler(handle)


class _Outlet:
    def __init__(self, context: Context) -> None:
        self._context = context
        self._is_open = False

    async def open(self) -> None:
        if not self._is_open:
            self._is_open = True
            try:
                await self._context.send_initial_metadata(())
            except grpc.aio.BaseError:  # the reader has hung up
                raise asyncio.CancelledError from None

    async def send(self, message: Message) -> None:
        self._is_open = True
        try:
            await self._context.write(message.SerializeToString())
        except grpc.aio.BaseError:
            raise asyncio.CancelledError from None


def _headers(context: Context) -> Headers:
    return dict(context.invocation_metadata() or ())  # type: ignore[arg-type]


def _parse(method: Method, request: bytes) -> Message:
    if len(request) > MAX_REQUEST_BYTES:
        raise too_large()
    try:
        return method.request.FromString(request)
    except DecodeError:
        raise Invalid("request", f"is not a well-formed {method.request.DESCRIPTOR.full_name}.") from None


async def _refuse(context: Context, refusal: Refusal) -> NoReturn:
    code = STATUSES[refusal.reason].grpc
    message = refusal.message.encode()[:_LONGEST_MESSAGE_BYTES].decode(errors="ignore")
    status = status_pb2.Status(code=code.value[0], message=message)
    for detail in details_of(refusal):
        status.details.add().Pack(detail)
    await context.abort(code, message, (("grpc-status-details-bin", status.SerializeToString()),))
