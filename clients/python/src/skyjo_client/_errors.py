"""The one error that a call raises."""

from collections.abc import Mapping
from typing import Any

import grpc
from google.rpc import error_details_pb2, status_pb2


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


def from_grpc(error: Any) -> SkyjoError:
    """Takes the error of a blocking call or of an asyncio one, which share their methods but no type."""
    trailers = dict(tuple(error.trailing_metadata() or ()))
    info, retry = error_details_pb2.ErrorInfo(), error_details_pb2.RetryInfo()
    retry_after = None
    for detail in status_pb2.Status.FromString(trailers.get("grpc-status-details-bin", b"")).details:
        if detail.Unpack(retry):
            retry_after = retry.retry_delay.ToTimedelta().total_seconds()
        else:
            detail.Unpack(info)
    return SkyjoError(error.code(), error.details() or "", info.reason, info.metadata, retry_after)


def client_closed() -> SkyjoError:
    return SkyjoError(grpc.StatusCode.CANCELLED, "The client is closed.")


def not_answered() -> SkyjoError:
    return SkyjoError(grpc.StatusCode.DEADLINE_EXCEEDED, "The server did not answer in time.")


def ended_early() -> SkyjoError:
    return SkyjoError(grpc.StatusCode.UNAVAILABLE, "The stream ended before its last message.")
