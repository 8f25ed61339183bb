"""A parser of server-sent events, with no I/O."""

from typing import NamedTuple


class ServerSentEvent(NamedTuple):
    """Holds one event of a stream, with its `data` lines joined."""

    type: bytes  # b"message" if the stream names none
    data: bytes


class EventReader:
    """Parses one stream in the WHATWG format, with LF or CRLF line ends.

    It ignores `id` and `retry`, because the tools resume from a game's version and have their own back-off.
    """

    def __init__(self) -> None:
        self._partial_line = b""
        self._type = b""
        self._data: list[bytes] = []

    def feed(self, chunk: bytes) -> list[ServerSentEvent]:
        """Returns the events that this chunk completes. A chunk may end anywhere."""
        events = []
        lines = (self._partial_line + chunk).split(b"\n")
        self._partial_line = lines.pop()
        for line in lines:
            if line in (b"", b"\r"):
                if self._data:
                    events.append(ServerSentEvent(self._type or b"message", b"\n".join(self._data)))
                self._type, self._data = b"", []
                continue
            name, _, value = line.removesuffix(b"\r").partition(b":")  # a comment has an empty name
            if name == b"data":
                self._data.append(value.removeprefix(b" "))
            elif name == b"event":
                self._type = value.removeprefix(b" ")
        return events
