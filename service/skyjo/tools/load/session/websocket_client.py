"""A WebSocket for each seat's moves and watch, and one for each spectator, as browsers have."""

import asyncio
from collections import defaultdict
from collections.abc import AsyncGenerator, AsyncIterator
from contextlib import asynccontextmanager, suppress
from typing import Any, Literal

import aiohttp
from aiohttp import WSMsgType

from skyjo.tools.load.client import CALL_SECONDS, Move
from skyjo.tools.load.http_client import HttpClient, connection_failure, refusal
from skyjo.tools.load.plan import Plan, Target
from skyjo.tools.load.session.encodings import Encoding, Json, Protobuf
from skyjo.tools.load.session.session import Link, Session, session_lost

_FIRST_ERROR_CODE = 4000
_CLOSE_TIMEOUT = aiohttp.ClientWSTimeout(ws_close=1)


class WebSocketClient(HttpClient):
    """Moves and watches through WebSocket sessions, and makes its other calls over plain HTTP."""

    def __init__(self, target: Target, plan: Plan) -> None:
        super().__init__(target, plan)
        self._url = f"{target}/v1/session"
        self._encoding: Encoding = Json() if plan.session_json else Protobuf()
        self._subprotocol = "skyjo.json" if plan.session_json else "skyjo.proto"
        self._frame_type = WSMsgType.TEXT if plan.session_json else WSMsgType.BINARY
        self._handshakes = aiohttp.ClientSession(
            connector=self._http.connector,
            connector_owner=False,
            cookie_jar=aiohttp.DummyCookieJar(),
            middlewares=[_require_upgrade],
            timeout=aiohttp.ClientTimeout(total=CALL_SECONDS),
        )
        self._sessions: defaultdict[str, list[tuple[str, Session]]] = defaultdict(list)  # by game, each with its token
        self._tasks: set[asyncio.Task[None]] = set()  # also of sessions that are still closing

    async def move(self, game_id: str, token: str, move: Move, request_id: str, seen_version: int) -> Any:
        return await self._open_session(game_id, token).move(game_id, token, move, request_id, seen_version)

    def watch(self, game_id: str, token: str, after_version: int) -> AsyncGenerator[Any]:
        return self._open_session(game_id, token, to_watch=True).watch(game_id, token, after_version)

    def leave(self, game_id: str) -> None:
        for _, session in self._sessions.pop(game_id, ()):
            session.close()

    async def close(self) -> None:
        for game_id in list(self._sessions):
            self.leave(game_id)
        if self._tasks:
            await asyncio.wait(self._tasks)
        await self._handshakes.close()
        await super().close()

    def _open_session(self, game_id: str, token: str, to_watch: bool = False) -> Session:
        """Returns the token's session, or opens one. Spectators share a token, so each watch needs its own."""
        sessions = self._sessions[game_id]
        for owner, session in sessions:
            if owner == token and not session.is_over and not (to_watch and session.watches):
                return session
        session = Session(self._connect(), self._encoding)
        sessions[:] = [*(pair for pair in sessions if not pair[1].is_over), (token, session)]
        self._tasks.add(session.task)
        session.task.add_done_callback(self._tasks.remove)
        return session

    @asynccontextmanager
    async def _connect(self) -> AsyncIterator[Link]:
        try:
            async with self._handshakes.ws_connect(
                self._url, protocols=[self._subprotocol], timeout=_CLOSE_TIMEOUT, decode_text=False
            ) as websocket:
                yield _Link(websocket, self._frame_type)
        except (aiohttp.ClientError, OSError) as error:
            raise connection_failure(error) from None


async def _require_upgrade(request: aiohttp.ClientRequest, send: aiohttp.ClientHandlerType) -> aiohttp.ClientResponse:
    """Fails a handshake that is not upgraded. `ws_connect` would follow a redirect, and drop a refusal's reason."""
    response = await send(request)
    if response.status != 101:
        raise refusal(response.status, await response.read())
    return response


class _Link(Link):
    def __init__(self, websocket: aiohttp.ClientWebSocketResponse[Literal[False]], frame_type: WSMsgType) -> None:
        self._websocket = websocket
        self._frame_type = frame_type

    async def send(self, message: bytes) -> None:
        with suppress(aiohttp.ClientError, OSError):
            await self._websocket.send_frame(message, self._frame_type)

    async def receive(self) -> bytes:
        frame = await self._websocket.receive()
        if frame.type in (WSMsgType.BINARY, WSMsgType.TEXT):
            message: bytes = frame.data
            return message
        if frame.type is WSMsgType.CLOSE and frame.data >= _FIRST_ERROR_CODE and frame.extra:
            raise session_lost(frame.extra)
        raise session_lost()
