"""The one table from reason to status."""

from typing import NamedTuple

from google.protobuf.duration_pb2 import Duration
from google.protobuf.message import Message
from google.rpc.error_details_pb2 import ErrorInfo, RetryInfo
from grpc import StatusCode

from skyjo.model.refusals import Reason, Refusal

DOMAIN = "skyjo"


class Status(NamedTuple):
    """What a reason is in each transport."""

    grpc: StatusCode
    http: int


STATUSES = {
    Reason.INVALID_FIELD: Status(StatusCode.INVALID_ARGUMENT, 400),
    Reason.BAD_CREDENTIAL: Status(StatusCode.UNAUTHENTICATED, 401),
    Reason.NOT_ALLOWED: Status(StatusCode.PERMISSION_DENIED, 403),
    Reason.GAME_NOT_FOUND: Status(StatusCode.NOT_FOUND, 404),
    Reason.PLAYER_NOT_FOUND: Status(StatusCode.NOT_FOUND, 404),
    Reason.GAME_ID_TAKEN: Status(StatusCode.ALREADY_EXISTS, 409),
    Reason.REQUEST_ID_REUSED: Status(StatusCode.ALREADY_EXISTS, 409),
    Reason.VERSION_AHEAD: Status(StatusCode.OUT_OF_RANGE, 400),
    Reason.CURSOR_EXPIRED: Status(StatusCode.OUT_OF_RANGE, 400),
    Reason.GAME_OVER: Status(StatusCode.FAILED_PRECONDITION, 400),
    Reason.GAME_PAUSED: Status(StatusCode.FAILED_PRECONDITION, 400),
    Reason.GAME_NOT_OVER: Status(StatusCode.FAILED_PRECONDITION, 400),
    Reason.SEAT_IS_BOT: Status(StatusCode.FAILED_PRECONDITION, 400),
    Reason.NOT_YOUR_TURN: Status(StatusCode.FAILED_PRECONDITION, 400),
    Reason.STALE_VERSION: Status(StatusCode.ABORTED, 409),
    Reason.WRONG_PHASE: Status(StatusCode.FAILED_PRECONDITION, 400),
    Reason.SLOT_CLEARED: Status(StatusCode.FAILED_PRECONDITION, 400),
    Reason.CARD_FACE_UP: Status(StatusCode.FAILED_PRECONDITION, 400),
    Reason.OVERLOADED: Status(StatusCode.RESOURCE_EXHAUSTED, 429),
    Reason.RATE_LIMITED: Status(StatusCode.RESOURCE_EXHAUSTED, 429),
    Reason.STORE_FULL: Status(StatusCode.RESOURCE_EXHAUSTED, 429),
    Reason.STORE_UNAVAILABLE: Status(StatusCode.UNAVAILABLE, 503),
    Reason.SHUTTING_DOWN: Status(StatusCode.UNAVAILABLE, 503),
    Reason.UNREADABLE_GAME: Status(StatusCode.DATA_LOSS, 500),
    Reason.INTERNAL: Status(StatusCode.INTERNAL, 500),
    Reason.REQUEST_TOO_LARGE: Status(StatusCode.RESOURCE_EXHAUSTED, 413),
    Reason.REQUEST_TOO_SLOW: Status(StatusCode.DEADLINE_EXCEEDED, 408),
    Reason.ROUTE_NOT_FOUND: Status(StatusCode.NOT_FOUND, 404),
    Reason.METHOD_NOT_ALLOWED: Status(StatusCode.UNIMPLEMENTED, 405),
}


def details_of(refusal: Refusal) -> list[Message]:
    """The standard messages that tell a program why a call was refused, and when to try again."""
    details: list[Message] = [ErrorInfo(reason=refusal.reason.name, domain=DOMAIN, metadata=refusal.metadata)]
    if refusal.retry_after is not None:
        details.append(RetryInfo(retry_delay=retry_delay_of(refusal)))
    return details


def retry_delay_of(refusal: Refusal) -> Duration | None:
    """How long a caller should wait, or None if trying again does not help."""
    if refusal.retry_after is None:
        return None
    delay = Duration()
    delay.FromMilliseconds(round(refusal.retry_after))
    return delay
