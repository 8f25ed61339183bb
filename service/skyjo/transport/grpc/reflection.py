"""Reflection under both of its names, with the JSON names that HTTP prints."""

from typing import Any

import grpc
from google.protobuf import descriptor_pool
from google.protobuf.descriptor import FileDescriptor
from google.protobuf.descriptor_pb2 import FileDescriptorProto
from google.rpc import error_details_pb2, status_pb2
from grpc_health.v1 import health, health_pb2
from grpc_reflection.v1alpha import reflection, reflection_pb2

from skyjo.transport.methods import SERVICE, proto_files

# The two versions have the same messages, and the library serves only the older name.
_NAMES = ("grpc.reflection.v1.ServerReflection", reflection.SERVICE_NAME)


def add_reflection(server: grpc.aio.Server) -> None:
    servicer: Any = reflection.aio.ReflectionServicer([SERVICE.full_name, health.SERVICE_NAME, *_NAMES], _pool())
    handler = grpc.stream_stream_rpc_method_handler(
        servicer.ServerReflectionInfo,
        reflection_pb2.ServerReflectionRequest.FromString,
        reflection_pb2.ServerReflectionResponse.SerializeToString,
    )
    server.add_generic_rpc_handlers(
        [grpc.method_handlers_generic_handler(name, {"ServerReflectionInfo": handler}) for name in _NAMES]
    )


def _pool() -> Any:
    """A pool with the JSON names, which Python's stubs leave out. Without them grpcurl prints snake_case."""
    files = {file.name: file for file in proto_files().file}
    pool = descriptor_pool.DescriptorPool()
    added: set[str] = set()

    def add(file: FileDescriptor) -> None:
        if file.name not in added:
            added.add(file.name)
            for dependency in file.dependencies:
                add(dependency)
            pool.Add(files.get(file.name) or _with_json_names(file))

    # With the error details, grpcurl prints the reason of a refusal and not just its bytes.
    for module in health_pb2, reflection_pb2, status_pb2, error_details_pb2:
        add(module.DESCRIPTOR)
    add(SERVICE.file)
    pool.Add(_reflection_v1())
    return pool


def _with_json_names(file: FileDescriptor) -> FileDescriptorProto:
    proto = FileDescriptorProto.FromString(file.serialized_pb)
    for message in proto.message_type:
        for field in message.field:
            field.json_name = file.message_types_by_name[message.name].fields_by_name[field.name].json_name
    return proto


def _reflection_v1() -> FileDescriptorProto:
    older = reflection_pb2.DESCRIPTOR
    service = FileDescriptorProto.FromString(older.serialized_pb).service
    name, package = "grpc/reflection/v1/reflection.proto", "grpc.reflection.v1"
    return FileDescriptorProto(name=name, package=package, dependency=[older.name], service=service, syntax="proto3")
