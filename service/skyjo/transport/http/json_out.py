"""Messages as proto3 JSON, with every field that has no presence printed.

`json_format` gives the same, in more time than all the rest of a move takes.
"""

from collections.abc import Callable
from functools import cache, lru_cache
from typing import Any

import msgspec
from google.protobuf.descriptor import Descriptor, FieldDescriptor
from google.protobuf.message import Message
from google.protobuf.message_factory import GetMessageClass

from skyjo.games.wire.updates import Answer, Update
from skyjo.v1.event_pb2 import Event
from skyjo.v1.game_pb2 import GameView
from skyjo.v1.game_service_pb2 import WatchGameResponse

Convert = Callable[[Any], Any]
Members = dict[str, Any]

# These come again and again with the same content, so their JSON is looked up by their encoding.
_REMEMBERED = {"skyjo.v1.Player", "skyjo.v1.Slot", "skyjo.v1.Move", "skyjo.v1.Rules", "google.protobuf.Timestamp"}
_AS_TEXT = {"google.protobuf.Timestamp", "google.protobuf.Duration"}
_OF_THE_SEAT = "viewerId", "drawnCard", "legalMoves"

_encode = msgspec.json.Encoder().encode


def to_json(answer: Answer, kind: type[Message] = WatchGameResponse) -> bytes:
    """`kind` is what an `Update` stands for."""
    if isinstance(answer, Update):
        parts = _table(answer.table), _seat(answer.seat), b",".join(map(_event, answer.events)), _rest(kind.DESCRIPTOR)
        return b'{"game":{%b,%b},"events":[%b]%b}' % parts
    return _encode(_members(answer))


# All who are told of a move are told within a moment, so they share one conversion of its parts.
@lru_cache(maxsize=128)
def _table(encoding: bytes) -> bytes:
    members = _members(GameView.FromString(encoding))
    for name in _OF_THE_SEAT:
        members.pop(name, None)
    return _without_braces(members)


@lru_cache(maxsize=1024)
def _seat(encoding: bytes) -> bytes:
    members = _members(GameView.FromString(encoding))
    return _without_braces({name: members[name] for name in _OF_THE_SEAT if name in members})


@lru_cache(maxsize=256)
def _event(encoding: bytes) -> bytes:
    return _encode(_members(Event.FromString(encoding)))


@cache
def _rest(response: Descriptor) -> bytes:
    """The fields that an `Update` does not have, at their zero values."""
    members = _members(GetMessageClass(response)())
    del members["events"]
    return b"," + _without_braces(members) if members else b""


def _without_braces(members: Members) -> bytes:
    return _encode(members)[1:-1]


def _members(message: Message) -> Members:
    members: Members = _converter(message.DESCRIPTOR)(message)
    return members


@cache
def _converter(descriptor: Descriptor) -> Convert:
    convert = _time_as_text if descriptor.full_name in _AS_TEXT else _object_converter(descriptor)
    if descriptor.full_name not in _REMEMBERED:
        return convert
    parse = GetMessageClass(descriptor).FromString

    @lru_cache(maxsize=1024)
    def from_encoding(encoding: bytes) -> msgspec.Raw:
        return msgspec.Raw(_encode(convert(parse(encoding))))

    return lambda message: from_encoding(message.SerializeToString())


class _EnumNames(dict[int, str]):
    def __missing__(self, number: int) -> int:
        return number


def _time_as_text(time: Any) -> Any:
    return time.ToJsonString()


def _object_converter(descriptor: Descriptor) -> Convert:
    fields = {field: (field.json_name, _field_converter(field)) for field in descriptor.fields}
    empty = GetMessageClass(descriptor)()
    zeros = {
        name: convert(getattr(empty, field.name)) if convert else getattr(empty, field.name)
        for field, (name, convert) in fields.items()
        if not field.has_presence
    }

    def convert_object(message: Message) -> Members:
        members = zeros.copy()
        for field, value in message.ListFields():
            name, convert = fields[field]
            members[name] = convert(value) if convert else value
        return members

    return convert_object


def _field_converter(field: FieldDescriptor) -> Convert | None:
    """None if the value is right as it is. The API has no 64-bit numbers, floats or bytes, which would not be."""
    if field.message_type is not None and field.message_type.GetOptions().map_entry:
        return dict
    convert: Convert | None = None
    if field.message_type is not None:
        convert = _converter(field.message_type)
    elif field.enum_type is not None:
        convert = _EnumNames({value.number: value.name for value in field.enum_type.values}).__getitem__
    if not field.is_repeated:
        return convert
    return (lambda values: list(map(convert, values))) if convert else list
