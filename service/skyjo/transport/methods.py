"""The service's methods, as the protos describe them."""

from importlib.resources import files
from typing import NamedTuple

from google.api import annotations_pb2
from google.protobuf.descriptor import MethodDescriptor
from google.protobuf.descriptor_pb2 import FileDescriptorSet
from google.protobuf.message import Message
from google.protobuf.message_factory import GetMessageClass

from skyjo.v1 import game_service_pb2

SERVICE = game_service_pb2.DESCRIPTOR.services_by_name["GameService"]


class Method(NamedTuple):
    name: str
    request: type[Message]
    response: type[Message]
    is_stream: bool
    http_verb: str
    http_path: str  # such as /v1/games/{game_id}:watch
    has_body: bool


def _method(descriptor: MethodDescriptor) -> Method:
    rule = descriptor.GetOptions().Extensions[annotations_pb2.http]
    verb = rule.WhichOneof("pattern")
    request, response = GetMessageClass(descriptor.input_type), GetMessageClass(descriptor.output_type)
    is_stream = descriptor.server_streaming
    return Method(descriptor.name, request, response, is_stream, verb.upper(), getattr(rule, verb), bool(rule.body))


METHODS = {descriptor.name: _method(descriptor) for descriptor in SERVICE.methods}


def proto_files() -> FileDescriptorSet:
    """Our protos, imports first, with their comments and JSON names."""
    return FileDescriptorSet.FromString(files("skyjo.v1").joinpath("descriptors.binpb").read_bytes())
