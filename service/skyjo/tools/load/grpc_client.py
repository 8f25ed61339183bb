"""The load test's calls over gRPC."""

from collections.abc import AsyncGenerator, Sequence
from contextlib import suppress
from functools import cache
from typing import Any, TypeVar

import grpc
from google.protobuf.message import DecodeError, Message
from google.rpc.error_details_pb2 import ErrorInfo, RetryInfo
from google.rpc.status_pb2 import Status

from skyjo.tools.load.client import CALL_SECONDS, RETRY_SECONDS, TIMEOUT, Client, Failure, Move, Step, bad_answer
from skyjo.tools.load.plan import Plan, Target
from skyjo.v1 import game_pb2
from skyjo.v1 import game_service_pb2 as api

M = TypeVar("M", bound=Message)

_OPTIONS = [
    ("grpc.use_local_subchannel_pool", 1),
    ("grpc.enable_http_proxy", 0),
    ("grpc.enable_retries", 0),
    ("grpc.initial_reconnect_backoff_ms", 100),
    ("grpc.max_reconnect_backoff_ms", 1000),
]
CODES_TO_RETRY = grpc.StatusCode.UNAVAILABLE, grpc.StatusCode.DEADLINE_EXCEEDED, grpc.StatusCode.CANCELLED


class GrpcClient(Client):
    """Makes each call as a gRPC call of its own, all over one channel."""

    def __init__(self, target: Target, plan: Plan) -> None:
        address = f"dns:///{target.address}"  # so that a host called "unix" is not read as a scheme
        if target.has_tls:
            roots = plan.ca_certificates.encode() if plan.ca_certificates else None
            self._channel = grpc.aio.secure_channel(address, grpc.ssl_channel_credentials(roots), _OPTIONS)
        else:
            self._channel = grpc.aio.insecure_channel(address, _OPTIONS)
        self._api_key, self._clock_rules = plan.api_key, plan.clock_rules
        self._stubs: dict[str, Any] = {
            method.name: (self._channel.unary_stream if method.server_streaming else self._channel.unary_unary)(
                f"/skyjo.v1.GameService/{method.name}"
            )
            for method in api.DESCRIPTOR.services_by_name["GameService"].methods
        }

    async def create(self, game_id: str, player_ids: Sequence[str], target_score: int) -> api.CreateGameResponse:
        seats = [api.Seat(player_id=player_id) for player_id in player_ids]
        request = api.CreateGameRequest(game_id=game_id, players=seats, rules=self._clock_rules)
        request.rules.target_score = target_score
        return await self._call("CreateGame", request, api.CreateGameResponse, self._api_key)

    async def move(
        self, game_id: str, token: str, move: Move, request_id: str, seen_version: int
    ) -> api.MakeMoveResponse:
        request = move_request(game_id, move, request_id, seen_version)
        return await self._call("MakeMove", request, api.MakeMoveResponse, token)

    async def watch(self, game_id: str, token: str, after_version: int) -> AsyncGenerator[api.WatchGameResponse]:
        request = api.WatchGameRequest(game_id=game_id, after_version=after_version)
        call = self._stubs["WatchGame"](request.SerializeToString(), metadata=_metadata(token))
        try:
            async for message in call:
                yield api.WatchGameResponse.FromString(message)
        except grpc.aio.AioRpcError as error:
            raise failure_of(error) from None
        except DecodeError:
            raise bad_answer() from None
        finally:
            call.cancel()

    async def abort(self, game_id: str) -> None:
        await self._call("AbortGame", api.AbortGameRequest(game_id=game_id), api.AbortGameResponse, self._api_key)

    async def recorded_moves(self, game_id: str) -> list[Step]:
        request = api.GetRecordRequest(game_id=game_id)
        steps = (await self._call("GetRecord", request, api.GetRecordResponse, self._api_key)).record.steps
        return [
            Step(step.player_id, _read_move(step.move) if step.HasField("move") else TIMEOUT)
            for step in steps
            if step.WhichOneof("kind") in ("move", "timeout")
        ]

    async def delete(self, game_id: str) -> None:
        await self._call("DeleteGame", api.DeleteGameRequest(game_id=game_id), api.DeleteGameResponse, self._api_key)

    def leave(self, game_id: str) -> None:
        """Does nothing, since no connection belongs to one game."""

    async def close(self) -> None:
        await self._channel.close()

    async def _call(self, name: str, request: Message, response: type[M], credential: str | None) -> M:
        try:
            call = self._stubs[name](request.SerializeToString(), metadata=_metadata(credential), timeout=CALL_SECONDS)
            return response.FromString(await call)
        except grpc.aio.AioRpcError as error:
            raise failure_of(error) from None
        except DecodeError:
            raise bad_answer() from None


def _metadata(credential: str | None) -> tuple[tuple[str, str], ...]:
    return (("authorization", f"Bearer {credential}"),) if credential else ()


def move_request(game_id: str, move: Move, request_id: str, seen_version: int) -> api.MakeMoveRequest:
    """Builds the request for a move, for a call of its own or for one in a session."""
    return api.MakeMoveRequest(
        game_id=game_id, move=_move_message(move), request_id=request_id, seen_version=seen_version
    )


@cache
def _move_message(move: Move) -> game_pb2.Move:
    fields: dict[str, Any] = {move.kind: {} if move.position is None else move.position}
    return game_pb2.Move(**fields)


def _read_move(message: game_pb2.Move) -> Move:
    kind = message.WhichOneof("kind") or ""
    return Move(kind, None if kind in ("draw", "") else getattr(message, kind))


def failure_of(error: grpc.aio.AioRpcError) -> Failure:
    """Returns the failure that a gRPC error describes. Without Skyjo's details, its reason is the status's name."""
    info, retry = ErrorInfo(), RetryInfo()
    with suppress(DecodeError):
        for detail in Status.FromString(error.trailing_metadata().get("grpc-status-details-bin") or b"").details:
            if not detail.Unpack(info):
                detail.Unpack(retry)
    retry_after = RETRY_SECONDS if error.code() in CODES_TO_RETRY else None
    if retry.HasField("retry_delay"):
        retry_after = retry.retry_delay.ToMilliseconds() / 1000
    return Failure(info.reason or error.code().name, error.details() or "", retry_after)
