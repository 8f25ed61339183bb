"""One gRPC session for all games, as a backend has."""

import asyncio
from collections.abc import AsyncGenerator, AsyncIterator
from contextlib import asynccontextmanager, suppress
from typing import Any

import grpc

from skyjo.tools.load.client import Move
from skyjo.tools.load.grpc_client import GrpcClient, failure_of
from skyjo.tools.load.plan import Plan, Target
from skyjo.tools.load.session.encodings import Protobuf
from skyjo.tools.load.session.session import Link, Session, session_lost

# A proxy that loses the server, or a write to a lost connection, can end the stream with these.
_CUT_OFF = "UNKNOWN", "INTERNAL"


class GrpcSessionClient(GrpcClient):
    """Moves and watches through one gRPC session, which it replaces if it is lost. Its other calls are plain gRPC."""

    def __init__(self, target: Target, plan: Plan) -> None:
        super().__init__(target, plan)
        self._session: Session | None = None

    async def move(self, game_id: str, token: str, move: Move, request_id: str, seen_version: int) -> Any:
        return await self._open_session().move(game_id, token, move, request_id, seen_version)

    def watch(self, game_id: str, token: str, after_version: int) -> AsyncGenerator[Any]:
        return self._open_session().watch(game_id, token, after_version)

    async def close(self) -> None:
        if self._session:
            self._session.close()
            await asyncio.wait([self._session.task])
        await super().close()

    def _open_session(self) -> Session:
        if self._session is None or self._session.is_over:
            self._session = Session(self._connect(), Protobuf())
        return self._session

    @asynccontextmanager
    async def _connect(self) -> AsyncIterator[Link]:
        call: grpc.aio.StreamStreamCall[bytes, bytes]
        call = self._channel.stream_stream("/skyjo.v1.SessionService/OpenSession")()
        try:
            yield _Link(call)
        finally:
            call.cancel()


class _Link(Link):
    def __init__(self, call: "grpc.aio.StreamStreamCall[bytes, bytes]") -> None:
        self._call = call
        self._responses = aiter(call)  # `read` would drop the last ones, once the status has come

    async def send(self, message: bytes) -> None:
        with suppress(grpc.aio.AioRpcError, asyncio.InvalidStateError):
            await self._call.write(message)

    async def receive(self) -> bytes:
        try:
            return await anext(self._responses)
        except StopAsyncIteration:
            raise session_lost() from None
        except grpc.aio.AioRpcError as error:
            failure = failure_of(error)
            raise (session_lost() if failure.reason in _CUT_OFF else failure) from None
