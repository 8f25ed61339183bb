"""Messages made by joining their encoded fields, which is much faster than setting the fields one by one."""

from typing import Any

from google.protobuf.message import Message

_MAX_CACHED = 25_000  # more than a game has versions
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


class LengthDelimitedField:
    """A field that holds an encoded message or text."""

    def __init__(self, kind: type[Message], name: str) -> None:
        self._tag = _varint(kind.DESCRIPTOR.fields_by_name[name].number << 3 | _LENGTH_DELIMITED)

    def of(self, content: bytes) -> bytes:
        length = len(content)
        if length < 0x80:
            return b"%b%c%b" % (self._tag, length, content)
        return b"%b%b%b" % (self._tag, _varint(length), content)


def _varint(number: int) -> bytes:
    return b"%c" % number if number < 0x80 else b"%c%b" % (number & 0x7F | 0x80, _varint(number >> 7))
