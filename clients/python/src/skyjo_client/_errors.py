"""The one error that a call raises."""

from collections.abc import Mapping
from typing import Any

import grpc
from google.rpc import error_details_pb2, status_pb2

from . import v1

_STATUSES = {status.value[0]: status for status in grpc.StatusCode}


class SkyjoError(Exception):
    """A call that was refused, or that got no answer in time.

    `reason` is for programs, such as "NOT_YOUR_TURN", and is empty if the server did not answer. `message` is for
    people. `retry_after` is the pause that the server asked for, in seconds.
    """

    def __init__(
        self,
        status: grpc.StatusCode,
        message: str,
        reason: str = "",
        metadata: Mapping[str, str] | None = None,
        retry_after: float | None = None,
    ) -> None:
        super().__init__(status, message)
        self.status = status
        self.message = message
        self.reason = reason
        self.metadata = dict(metadata or {})
        self.retry_after = retry_after

    def __str__(self) -> str:
        return f"{self.reason or self.status.name}: {self.message}"


class AttemptFailed(grpc.RpcError):
    """The failure of a call in a session, for the code that retries gRPC's own."""

    def __init__(self, error: SkyjoError) -> None:
        self.error = error


def from_grpc(error: Any) -> SkyjoError:
    """Takes the error of a blocking call or of an asyncio one, which share their methods but no type."""
    if isinstance(error, AttemptFailed):
        return error.error
    trailers = dict(tuple(error.trailing_metadata() or ()))
    info, retry = error_details_pb2.ErrorInfo(), error_details_pb2.RetryInfo()
    retry_after = None
    for detail in status_pb2.Status.FromString(trailers.get("grpc-status-details-bin", b"")).details:
        if detail.Unpack(retry):
            retry_after = retry.retry_delay.ToTimedelta().total_seconds()
        else:
            detail.Unpack(info)
    return SkyjoError(error.code(), error.details() or "", info.reason, info.metadata, retry_after)


def from_end(end: v1.Reply.End) -> SkyjoError:
    if not end.code:
        return ended_early()
    retry_after = end.retry_delay.ToTimedelta().total_seconds() if end.HasField("retry_delay") else None
    status = _STATUSES.get(end.code, grpc.StatusCode.UNKNOWN)
    return SkyjoError(status, end.message, end.reason, end.metadata, retry_after)


def from_session(error: grpc.RpcError) -> SkyjoError:
    """What the error of a whole session means for each of its open calls."""
    cause = from_grpc(error)
    if cause.status is grpc.StatusCode.UNIMPLEMENTED:
        message = f"The server has no sessions. Upgrade it, or leave out session=True. It said: {cause.message}"
        return SkyjoError(cause.status, message)
    if cause.reason and cause.status is not grpc.StatusCode.UNAVAILABLE:  # it says nothing about any one call
        return session_lost(str(cause), cause.retry_after)
    if cause.status is grpc.StatusCode.INTERNAL:  # in asyncio, also a write that met the end of the stream
        return session_lost(str(cause))
    return cause


def session_lost(cause: str, retry_after: float | None = None) -> SkyjoError:
    return SkyjoError(grpc.StatusCode.UNAVAILABLE, f"The session was lost. {cause}", retry_after=retry_after)


def too_large(limit: int) -> SkyjoError:
    message = f"A request may have up to {limit} bytes."
    return SkyjoError(grpc.StatusCode.RESOURCE_EXHAUSTED, message, "REQUEST_TOO_LARGE")


def client_closed() -> SkyjoError:
    return SkyjoError(grpc.StatusCode.CANCELLED, "The client is closed.")


def not_answered() -> SkyjoError:
    return SkyjoError(grpc.StatusCode.DEADLINE_EXCEEDED, "The server did not answer in time.")


def ended_early() -> SkyjoError:
    return SkyjoError(grpc.StatusCode.UNAVAILABLE, "The stream ended before its last message.")
