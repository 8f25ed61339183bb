"""The server's times as protobuf's well-known types, and back."""

from google.protobuf.duration_pb2 import Duration
from google.protobuf.timestamp_pb2 import Timestamp

from skyjo.messages.fields import CachedField

_NANOS_PER_MILLI = 1_000_000
_SECONDS = CachedField(Timestamp, "seconds")
_NANOS = CachedField(Timestamp, "nanos")


def timestamp(millis: int) -> Timestamp:
    """A moment as a message."""
    return Timestamp(seconds=millis // 1000, nanos=millis % 1000 * _NANOS_PER_MILLI)


def encode_time(millis: int) -> bytes:
    """A moment as an encoded `Timestamp`, or a length of time as a `Duration`, which has the same fields."""
    return _SECONDS[millis // 1000] + _NANOS[millis % 1000 * _NANOS_PER_MILLI]


def duration(millis: int | None) -> Duration | None:
    """A length of time as a message, or None for none."""
    return None if millis is None else Duration(seconds=millis // 1000, nanos=millis % 1000 * _NANOS_PER_MILLI)


def millis(time: Duration | Timestamp) -> int:
    """The milliseconds of a message, rounded down."""
    return time.seconds * 1000 + time.nanos // _NANOS_PER_MILLI
