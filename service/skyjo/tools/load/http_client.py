"""The load test's calls over HTTP and server-sent events."""

import ssl
from collections.abc import AsyncGenerator, Sequence
from typing import Any, TypeVar

import aiohttp
import msgspec
from msgspec import Struct, field

from skyjo.tools.load.client import CALL_SECONDS, RETRY_SECONDS, Failure, Move, Step, bad_answer
from skyjo.tools.load.plan import Plan, Target
from skyjo.tools.sse import EventReader
from skyjo.v1 import game_pb2

T = TypeVar("T")

_MOVE_KINDS = {kind.json_name: kind.name for kind in game_pb2.Move.DESCRIPTOR.fields}
_OUTCOME_UNKNOWN = 429, 502, 503, 504
_CALL_TIMEOUT = aiohttp.ClientTimeout(total=CALL_SECONDS)
_STREAM_TIMEOUT = aiohttp.ClientTimeout(connect=CALL_SECONDS)


class _Json(Struct, rename="camel", gc=False):
    """Only the fields that are named get decoded."""


class _Slot(_Json):
    state: str
    value: int = 0


class _Player(_Json):
    player_id: str
    grid: list[_Slot]


class _View(_Json):
    version: int = 0
    phase: str = ""
    round: int = 0
    players: tuple[_Player, ...] = ()
    current_player_id: str = ""
    discard_top: int = 0
    drawn_card: int = 0


class _Event(_Json):
    version: int


class _GameUpdate(_Json):
    events: list[_Event]
    game: _View = field(default_factory=_View)


class _CreatedGame(_Json):
    game: _View
    seat_tokens: dict[str, str]
    spectator_token: str


class _Step(_Json):
    player_id: str
    move: dict[str, int | _Json] = field(default_factory=dict)


class _Record(_Json):
    steps: list[_Step]


class _RecordResponse(_Json):
    record: _Record


class _Detail(_Json):
    reason: str = ""
    retry_delay: str = ""


class _Error(_Json):
    code: int
    message: str
    details: list[_Detail]


class _ErrorResponse(_Json):
    error: _Error


class HttpClient:
    def __init__(self, target: Target, plan: Plan) -> None:
        self._games = f"{target}/v1/games"
        self._api_key = plan.api_key
        tls = ssl.create_default_context(cadata=plan.ca_certificates) if target.has_tls else True
        self._session = aiohttp.ClientSession(
            connector=aiohttp.TCPConnector(limit=0, ssl=tls, keepalive_timeout=60),
            cookie_jar=aiohttp.DummyCookieJar(),
            headers={"content-type": "application/json"},
            timeout=_CALL_TIMEOUT,
        )

    async def create(self, game_id: str, player_ids: Sequence[str], target_score: int) -> _CreatedGame:
        seats = [{"playerId": player_id} for player_id in player_ids]
        body = {"gameId": game_id, "players": seats, "rules": {"targetScore": target_score}}
        return await self._call("POST", "", body, _CreatedGame, self._api_key)

    async def move(self, game_id: str, token: str, move: Move, request_id: str, seen_version: int) -> _GameUpdate:
        choice: dict[str, object] = {move.kind: {} if move.position is None else move.position}
        body = {"move": choice, "requestId": request_id, "seenVersion": seen_version}
        return await self._call("POST", f"/{game_id}/moves", body, _GameUpdate, token)

    async def watch(self, game_id: str, token: str, after_version: int) -> AsyncGenerator[_GameUpdate]:
        url = f"{self._games}/{game_id}:watch?afterVersion={after_version}"
        try:
            async with self._session.get(
                url, headers=_headers(token), timeout=_STREAM_TIMEOUT, allow_redirects=False
            ) as response:
                if response.status not in (200, 204):
                    raise _refusal(response.status, await response.read())
                reader = EventReader()
                async for chunk in response.content.iter_any():
                    for event in reader.feed(chunk):
                        if event.type == b"status":
                            raise _refusal(response.status, event.data)
                        yield _decode(event.data, _GameUpdate)
        except (aiohttp.ClientError, OSError) as error:
            raise _connection_failure(error) from None

    async def abort(self, game_id: str) -> None:
        await self._call("POST", f"/{game_id}:abort", {}, _Json, self._api_key)

    async def recorded_moves(self, game_id: str) -> list[Step]:
        steps = (await self._call("GET", f"/{game_id}/record", None, _RecordResponse, self._api_key)).record.steps
        return [
            Step(step.player_id, Move(_MOVE_KINDS.get(kind, ""), position if isinstance(position, int) else None))
            for step in steps
            for kind, position in step.move.items()
        ]

    async def delete(self, game_id: str) -> None:
        await self._call("DELETE", f"/{game_id}", None, _Json, self._api_key)

    async def close(self) -> None:
        await self._session.close()

    async def _call(self, verb: str, path: str, body: Any, answer: type[T], credential: str | None) -> T:
        data = None if body is None else msgspec.json.encode(body)
        try:
            async with self._session.request(
                verb, self._games + path, data=data, headers=_headers(credential), allow_redirects=False
            ) as response:
                content = await response.read()
        except (aiohttp.ClientError, OSError) as error:
            raise _connection_failure(error) from None
        if response.status != 200:
            raise _refusal(response.status, content)
        return _decode(content, answer)


def _headers(credential: str | None) -> dict[str, str]:
    return {"authorization": f"Bearer {credential}"} if credential else {}


def _decode(content: bytes, answer: type[T]) -> T:
    try:
        return msgspec.json.decode(content, type=answer)
    except ValueError:
        raise bad_answer() from None


def _refusal(status: int, content: bytes) -> Failure:
    try:
        error = msgspec.json.decode(content, type=_ErrorResponse).error
        reason = next(detail.reason for detail in error.details if detail.reason)
        delays = [float(detail.retry_delay.removesuffix("s")) for detail in error.details if detail.retry_delay]
    except (ValueError, StopIteration):  # the answer of a proxy
        retry_after = RETRY_SECONDS if status in _OUTCOME_UNKNOWN else None
        return Failure(f"HTTP_{status}", "The answer is not one of a Skyjo server.", retry_after)
    return Failure(reason, error.message, max(delays, default=RETRY_SECONDS if error.code == 503 else None))


def _connection_failure(error: Exception) -> Failure:
    """Uses gRPC's status names, so that both transports report the same reasons."""
    if isinstance(error, TimeoutError):
        return Failure("DEADLINE_EXCEEDED", f"No answer within {CALL_SECONDS} s.", RETRY_SECONDS)
    return Failure("UNAVAILABLE", str(error), RETRY_SECONDS)
