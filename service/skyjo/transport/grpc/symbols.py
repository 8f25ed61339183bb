"""The proto files that reflection serves, and the names that each one defines."""

from collections.abc import Iterator
from copy import deepcopy

from google.protobuf.descriptor import Descriptor, FileDescriptor
from google.protobuf.descriptor_pb2 import DescriptorProto, FieldDescriptorProto, FileDescriptorProto
from google.rpc import error_details_pb2, status_pb2
from grpc_health.v1 import health_pb2
from grpc_reflection.v1alpha import reflection_pb2

from skyjo.transport.methods import SESSION_SERVICE, proto_files


def served_files() -> dict[str, FileDescriptorProto]:
    """Every file by name: ours with their comments, and all with the JSON names that grpcurl prints by."""
    ours = {file.name: file for file in proto_files().file}
    files: dict[str, FileDescriptorProto] = {}

    def add(file: FileDescriptor) -> None:
        if file.name not in files:
            files[file.name] = ours.get(file.name) or _as_served(file)
            for dependency in file.dependencies:
                add(dependency)

    add(SESSION_SERVICE.file)  # It imports all our others.
    # With the error details, grpcurl prints the reason of a refusal and not just its bytes.
    for module in health_pb2, reflection_pb2, status_pb2, error_details_pb2:
        add(module.DESCRIPTOR)
    reflection_v1 = _reflection_v1(files[reflection_pb2.DESCRIPTOR.name])
    return files | {reflection_v1.name: reflection_v1}


def symbols_of(file: FileDescriptorProto) -> Iterator[str]:
    """The full name of everything that a file defines."""
    for service in file.service:
        yield f"{file.package}.{service.name}"
        yield from (f"{file.package}.{service.name}.{method.name}" for method in service.method)
    for name, scope in _scopes(file.package, file):
        yield from (f"{name}.{extension.name}" for extension in scope.extension)
        if isinstance(scope, DescriptorProto):
            yield name
            yield from (f"{name}.{field.name}" for field in scope.field)
            yield from (f"{name}.{oneof.name}" for oneof in scope.oneof_decl)
        for enum in scope.enum_type:
            yield f"{name}.{enum.name}"
            # Protobuf names a value beside its enum, and grpcurl inside it.
            for value in enum.value:
                yield from (f"{name}.{value.name}", f"{name}.{enum.name}.{value.name}")


def message_names_of(file: FileDescriptorProto) -> list[str]:
    """The full name of each message in a file."""
    return [name for name, scope in _scopes(file.package, file) if scope is not file]


def extensions_of(file: FileDescriptorProto) -> list[FieldDescriptorProto]:
    """The extensions that a file defines, at any depth."""
    return [extension for _, scope in _scopes(file.package, file) for extension in scope.extension]


def _scopes(
    name: str, scope: FileDescriptorProto | DescriptorProto
) -> Iterator[tuple[str, FileDescriptorProto | DescriptorProto]]:
    """A file or a message, and every message inside it, with their full names."""
    yield name, scope
    for message in scope.nested_type if isinstance(scope, DescriptorProto) else scope.message_type:
        yield from _scopes(f"{name}.{message.name}", message)


def _as_served(file: FileDescriptor) -> FileDescriptorProto:
    proto = FileDescriptorProto.FromString(file.serialized_pb)
    for name, scope in _scopes(proto.package, proto):
        if isinstance(scope, DescriptorProto):
            message: Descriptor = file.pool.FindMessageTypeByName(name)
            for field in scope.field:
                field.json_name = message.fields_by_name[field.name].json_name
                # grpcurl 1.9 writes this option of descriptor.proto in part, and protoc then refuses its files.
                if field.options.feature_support.HasField("edition_removed"):
                    field.options.ClearField("feature_support")
    return proto


def _reflection_v1(v1alpha: FileDescriptorProto) -> FileDescriptorProto:
    """Makes the file of version 1, which is v1alpha under another name. The library has only v1alpha."""
    file = deepcopy(v1alpha)
    older, file.package, file.name = file.package, "grpc.reflection.v1", "grpc/reflection/v1/reflection.proto"
    file.ClearField("options")
    for field in (field for message in file.message_type for field in message.field if field.type_name):
        field.type_name = field.type_name.replace(older, file.package)
    for method in file.service[0].method:
        method.input_type = method.input_type.replace(older, file.package)
        method.output_type = method.output_type.replace(older, file.package)
    return file
