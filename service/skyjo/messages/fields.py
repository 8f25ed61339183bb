"""Messages made by joining their encoded fields, which is much faster than setting the fields one by one."""

from typing import Any

from google.protobuf.message import Message

_MAX_CACHED = 25_000  # more than a game has versions
_LONGEST_CACHED = 4096
_LENGTH_DELIMITED = 2


class CachedField(dict[Any, bytes]):
    """The encodings of a field that takes few values, by value. None leaves the field out."""

    def __init__(self, kind: type[Message], name: str) -> None:
        self._kind = kind
        self._name = name

    def __missing__(self, value: Any) -> bytes:
        if len(self) >= _MAX_CACHED:
            self.clear()
        part = self[value] = self._kind(**{self._name: value}).SerializeToString()
        return part


class LengthDelimitedField(dict[int, bytes]):
    """A field that holds an encoded message or text. It keeps what comes before the content, by the length."""

    def __init__(self, kind: type[Message], name: str) -> None:
        self._tag = _varint(kind.DESCRIPTOR.fields_by_name[name].number << 3 | _LENGTH_DELIMITED)

    def __missing__(self, length: int) -> bytes:
        prefix = self._tag + _varint(length)
        if length < _LONGEST_CACHED:
            self[length] = prefix
        return prefix

    def of(self, content: bytes) -> bytes:
        """Encodes the field with this content."""
        return self[len(content)] + content


def _varint(number: int) -> bytes:
    return b"%c" % number if number < 0x80 else b"%c%b" % (number & 0x7F | 0x80, _varint(number >> 7))
