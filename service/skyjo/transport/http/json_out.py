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

from skyjo.games.wire.answers import Answer, Update
from skyjo.v1.event_pb2 import Event
from skyjo.v1.game_pb2 import GameView
from skyjo.v1.game_service_pb2 import WatchGameResponse

Convert = Callable[[Any], Any]
Members = dict[str, Any]

# These come again and again with the same content, so their JSON is looked up by their encoding.
_REMEMBERED = {"skyjo.v1.Player", "skyjo.v1.Slot", "skyjo.v1.Move", "skyjo.v1.Rules", "google.protobuf.Timestamp"}
_AS_TEXT = {"google.protobuf.Timestamp", "google.protobuf.Duration"}

_encode = msgspec.json.Encoder().encode


def to_json(answer: Answer, kind: type[Message] = WatchGameResponse) -> bytes:
    """`kind` is what an `Update` stands for."""
    if isinstance(answer, Update):
        game = _table_members(answer.table) | _seat_members(answer.seat)
        return _encode(_zeros(kind.DESCRIPTOR) | {"game": game, "events": list(map(_event, answer.events))})
    return _encode(_converter(answer.DESCRIPTOR)(answer))


# All who are told of a move are told within a moment, so they share one conversion of its parts.
@lru_cache(maxsize=128)
def _table_members(encoding: bytes) -> Members:
    return _members(GameView.FromString(encoding))


@lru_cache(maxsize=256)
def _event(encoding: bytes) -> msgspec.Raw:
    return msgspec.Raw(_encode(_members(Event.FromString(encoding))))


@lru_cache(maxsize=4096)
def _seat_members(encoding: bytes) -> Members:
    seat = GameView.FromString(encoding)
    members = _members(seat)
    return {field.json_name: members[field.json_name] for field, _ in seat.ListFields()}


@cache
def _zeros(descriptor: Descriptor) -> Members:
    return _members(GetMessageClass(descriptor)())


def _members(message: Message) -> Members:
    members: Members = _converter(message.DESCRIPTOR)(message)
    return members


@cache
def _converter(descriptor: Descriptor) -> Convert:
    convert = _time_as_text if descriptor.full_name in _AS_TEXT else _object_converter(descriptor)
    if descriptor.full_name not in _REMEMBERED:
        return convert
    parse = GetMessageClass(descriptor).FromString

    @lru_cache(maxsize=4096)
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
