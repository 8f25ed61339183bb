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

Convert = Callable[[Any], Any]

# These come again and again with the same content, so their JSON is looked up by their encoding.
_REMEMBERED = {"skyjo.v1.Player", "skyjo.v1.Slot", "skyjo.v1.Move", "skyjo.v1.Rules", "google.protobuf.Timestamp"}
_AS_TEXT = {"google.protobuf.Timestamp", "google.protobuf.Duration"}

_encode = msgspec.json.Encoder().encode


def to_json(message: Message) -> bytes:
    return _encode(_converter(message.DESCRIPTOR)(message))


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

    def convert_object(message: Message) -> dict[str, Any]:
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
