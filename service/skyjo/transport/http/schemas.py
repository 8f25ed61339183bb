"""The protos' messages and enums as JSON Schema, with their comments."""

import re
from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from typing import Any

from google.protobuf.descriptor import Descriptor, EnumDescriptor, FieldDescriptor
from google.protobuf.descriptor_pb2 import FileDescriptorProto

from skyjo.transport.methods import proto_files

Schema = dict[str, Any]

_SCALARS: dict[int, Schema] = {
    FieldDescriptor.TYPE_STRING: {"type": "string"},
    FieldDescriptor.TYPE_BOOL: {"type": "boolean"},
    FieldDescriptor.TYPE_INT32: {"type": "integer", "format": "int32"},
    FieldDescriptor.TYPE_SINT32: {"type": "integer", "format": "int32"},
}
_AS_TEXT: dict[str, Schema] = {
    "google.protobuf.Timestamp": {"type": "string", "format": "date-time"},
    "google.protobuf.Duration": {"type": "string", "pattern": r"^-?[0-9]+(\.[0-9]+)?s$", "examples": ["30s"]},
}


@cache
def _comments() -> dict[str, str]:
    """The protos' comments, by full name. A comment's place is a path of field numbers and indexes in its file."""
    comments = {}
    for file in proto_files().file:
        for location in file.source_code_info.location:
            if location.leading_comments and len(location.path) > 1:
                name = ".".join([file.package, *_names_along(file, location.path)])
                comments[name] = re.sub(r"(?m)^ ", "", location.leading_comments).strip()
    return comments


def _names_along(file: FileDescriptorProto, path: Sequence[int]) -> Iterator[str]:
    part: Any = file
    for number, index in zip(path[::2], path[1::2], strict=True):
        part = getattr(part, part.DESCRIPTOR.fields_by_number[number].name)[index]
        yield part.name


def comment(full_name: str) -> str:
    """The comment on a part of the protos, with the names of fields spelled as they are in JSON."""
    text = _comments().get(full_name, "")
    return re.sub(r"\b[a-z]+(?:_[a-z]+)+\b", lambda name: re.sub("_(.)", lambda m: m[1].upper(), name[0]), text)


def described(schema: Schema, *texts: str) -> Schema:
    """A schema with these paragraphs as its description."""
    description = "\n\n".join(filter(None, texts))
    return schema | {"description": description} if description else schema


def name_of(descriptor: Descriptor | EnumDescriptor) -> str:
    """The name of a message's or an enum's schema."""
    return str(descriptor.full_name.removeprefix(descriptor.file.package).replace(".", ""))


def reference(name: str) -> Schema:
    """A schema that stands for a named one."""
    return {"$ref": f"#/components/schemas/{name}"}


def types_within(messages: Iterable[Descriptor]) -> list[Descriptor | EnumDescriptor]:
    """These messages, and every message and enum that they can hold."""
    found: list[Descriptor | EnumDescriptor] = list(messages)
    for descriptor in found:
        for field in descriptor.fields if isinstance(descriptor, Descriptor) else ():
            inner = field.message_type or field.enum_type
            if inner and not _is_map(field) and inner.full_name not in _AS_TEXT and inner not in found:
                found.append(inner)
    return found


def enum_schema(enum: EnumDescriptor) -> Schema:
    """An enum's schema, with the meaning of each value."""
    notes = {value.name: comment(f"{enum.full_name}.{value.name}") for value in enum.values}
    meanings = "\n".join(f"- `{name}`: {note}" for name, note in notes.items() if note)
    return described({"type": "string", "enum": list(notes)}, comment(enum.full_name), meanings)


def message_schema(message: Descriptor, *, is_input: bool, without: Iterable[str] = ()) -> Schema:
    """A message's schema. An input may leave out any field, and an output has all that have no presence."""
    fields = [field for field in message.fields if field.name not in without]
    properties = {field.json_name: described(field_schema(field), comment(field.full_name)) for field in fields}
    schema: Schema = {"type": "object", "properties": properties}
    if not is_input and (always := [field.json_name for field in fields if not field.has_presence]):
        schema["required"] = always
    choices = [[field.json_name for field in oneof.fields] for oneof in message.oneofs if len(oneof.fields) > 1]
    if choices == [list(properties)]:
        schema["maxProperties"] = 1
    notes = [f"It has one of {', '.join(f'`{name}`' for name in names)}." for names in choices]
    return described(schema, comment(message.full_name), *notes)


def field_schema(field: FieldDescriptor) -> Schema:
    """The schema of a field's value."""
    if field.message_type is not None and _is_map(field):
        return {"type": "object", "additionalProperties": field_schema(field.message_type.fields_by_name["value"])}
    if inner := field.message_type or field.enum_type:
        one = _AS_TEXT.get(inner.full_name) or reference(name_of(inner))
    else:
        one = _SCALARS[field.type]
    return {"type": "array", "items": one} if field.is_repeated else one


def _is_map(field: FieldDescriptor) -> bool:
    return field.message_type is not None and field.message_type.GetOptions().map_entry
