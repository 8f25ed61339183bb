"""Reflection knows every symbol, with our comments, and needs no credential."""

import json
import subprocess
import sys
from functools import cache

import grpc
import pytest
from google.protobuf.descriptor_pb2 import FileDescriptorProto
from google.protobuf.descriptor_pool import DescriptorPool
from google.protobuf.message_factory import GetMessageClass
from grpc_reflection.v1alpha import reflection_pb2 as pb
from grpc_reflection.v1alpha.proto_reflection_descriptor_database import ProtoReflectionDescriptorDatabase

from scripts.tools import tool
from skyjo.transport.methods import METHODS, SERVICE
from tests.support.processes import Replica

SERVICES = [
    "grpc.health.v1.Health",
    "grpc.reflection.v1.ServerReflection",
    "grpc.reflection.v1alpha.ServerReflection",
    "skyjo.v1.GameService",
    "skyjo.v1.SessionService",
]


@pytest.fixture(scope="module")
def replica():
    with Replica() as replica:
        yield replica


@pytest.fixture(scope="module")
def channel(replica):
    with grpc.insecure_channel(replica.grpc, [("grpc.enable_http_proxy", 0)]) as channel:
        yield channel


@pytest.fixture(params=["v1", "v1alpha"])
def ask(request, channel):
    """Sends the requests, each bytes or fields, in one stream."""
    path = f"/grpc.reflection.{request.param}.ServerReflection/ServerReflectionInfo"
    call = channel.stream_stream(path, response_deserializer=pb.ServerReflectionResponse.FromString)

    def encoded(each):
        return each if isinstance(each, bytes) else pb.ServerReflectionRequest(**each).SerializeToString()

    return lambda *requests: list(call(map(encoded, requests)))


def files_in(response):
    return [FileDescriptorProto.FromString(file) for file in response.file_descriptor_response.file_descriptor_proto]


def load(response):
    """The first file, in a pool that has nothing but what came with it."""
    files, pool = {file.name: file for file in files_in(response)}, DescriptorPool()

    @cache
    def add(name):
        for dependency in files[name].dependency:
            add(dependency)
        return pool.AddSerializedFile(files[name].SerializeToString())

    return add(next(iter(files)))


def names_in(scope):
    """As protobuf itself names them."""
    for kind in "services", "methods", "message_types", "nested_types", "enum_types", "fields", "oneofs", "extensions":
        for part in getattr(scope, f"{kind}_by_name", {}).values():
            yield part.full_name
            yield from names_in(part)
    for value in getattr(scope, "values", []):
        yield from (f"{scope.full_name}.{value.name}", f"{scope.full_name.rpartition('.')[0]}.{value.name}")


def test_every_symbol_leads_to_its_file_which_comes_with_its_imports(ask):
    (listed,) = ask({"list_services": ""})
    assert [service.name for service in listed.list_services_response.service] == SERVICES
    roots = ask(
        *({"file_containing_symbol": name} for name in [*SERVICES, "google.rpc.Status", "google.rpc.ErrorInfo"])
    )
    names = sorted({file.name for response in roots for file in files_in(response)})
    files = [load(response) for response in ask(*({"file_by_filename": name} for name in names))]
    assert [file.name for file in files] == names

    homes = {symbol: file.name for file in files for symbol in names_in(file)}
    assert homes.keys() >= {
        "skyjo.v1.GameService.MakeMove",
        "skyjo.v1.GameRecord.Step.version",
        "skyjo.v1.Move.kind",
        "skyjo.v1.PHASE_OPENING",
        "google.api.http",
        "google.protobuf.Timestamp.seconds",
        "grpc.health.v1.HealthCheckResponse.SERVING",
        "grpc.reflection.v1.ServerReflectionRequest.host",
    }
    found = [files_in(response)[:1] for response in ask(*({"file_containing_symbol": name} for name in homes))]
    assert {symbol: file.name for symbol, first in zip(homes, found, strict=True) for file in first} == homes


def test_files_have_our_comments_and_json_names(ask):
    ours, details = ask({"file_containing_symbol": SERVICE.full_name}, {"file_containing_symbol": "google.rpc.Help"})
    comments = [place.leading_comments for place in files_in(ours)[0].source_code_info.location]
    assert " Deals a new game. Host only.\n" in comments
    messages = [message for file in files_in(ours) + files_in(details) for message in file.message_type]
    assert all(field.json_name for outer in messages for each in [outer, *outer.nested_type] for field in each.field)


def test_extensions_are_found_by_their_numbers(ask):
    options = "google.protobuf.MethodOptions"
    numbers, none = ask({"all_extension_numbers_of_type": options}, {"all_extension_numbers_of_type": "skyjo.v1.Move"})
    assert none.all_extension_numbers_response == pb.ExtensionNumberResponse(base_type_name="skyjo.v1.Move")
    (number,) = numbers.all_extension_numbers_response.extension_number
    (found,) = ask({"file_containing_extension": {"containing_type": options, "extension_number": number}})
    assert load(found).extensions_by_name["http"].number == number


def test_a_bad_request_gets_an_error_and_the_stream_goes_on(ask):
    unknown = [
        {"file_containing_symbol": "skyjo.v1.GameService.Cheat", "host": "games.example"},
        {"file_by_filename": "../game.proto"},
        {"all_extension_numbers_of_type": SERVICE.full_name},
        {"file_containing_extension": {"containing_type": "skyjo.v1.Move", "extension_number": 1}},
    ]
    answers = ask(*unknown, {}, b"\xff", {"list_services": ""})
    assert [answer.error_response.error_code for answer in answers] == [5, 5, 5, 5, 3, 3, 0]
    assert (answers[0].valid_host, answers[0].original_request) == (
        "games.example",
        pb.ServerReflectionRequest(**unknown[0]),
    )


def test_pythons_client_builds_every_request(channel):
    for name, ours in METHODS.items():
        database = ProtoReflectionDescriptorDatabase(channel)
        assert database.FindFileContainingSymbol(f"{SERVICE.full_name}.{name}").name == SERVICE.file.name
        method = DescriptorPool(database).FindServiceByName(SERVICE.full_name).methods_by_name[name]
        assert list(GetMessageClass(method.input_type).DESCRIPTOR.fields_by_name) == list(
            ours.request.DESCRIPTOR.fields_by_name
        )


@pytest.fixture
def grpcurl(replica):
    def run(*arguments, flags=()):
        return subprocess.check_output([tool("grpcurl"), "-plaintext", *flags, replica.grpc, *arguments], text=True)

    return run


@pytest.mark.needs_programs
@pytest.mark.parametrize(
    ("symbol", "shown"),
    [
        ("skyjo.v1.GameService.MakeMove", "rpc MakeMove ( .skyjo.v1.MakeMoveRequest )"),
        ("skyjo.v1.GameService.CreateGame", "// Deals a new game. Host only."),
        ("skyjo.v1.Seat", "// Set to seat a bot."),
        ("skyjo.v1.Seat.bot", "// Set to seat a bot."),
        ("skyjo.v1.Move.kind", "is a one-of"),
        ("skyjo.v1.Move.Draw", "is a message"),
        ("skyjo.v1.Phase.PHASE_CHOOSING", "// The current player draws or takes the discard."),
        ("google.api.http", "is an extension"),
        ("grpc.health.v1.Health.Check", "is a method"),
        ("grpc.reflection.v1.ServerReflection.ServerReflectionInfo", ".grpc.reflection.v1.ServerReflectionRequest"),
    ],
)
def test_grpcurl_describes(grpcurl, symbol, shown):
    assert shown in grpcurl("describe", symbol)


@pytest.mark.needs_programs
def test_grpcurl_lists_the_calls_and_gives_a_template(grpcurl):
    assert grpcurl("list").split() == SERVICES
    assert grpcurl("list", SERVICE.full_name).split() == sorted(f"{SERVICE.full_name}.{name}" for name in METHODS)
    described = grpcurl("describe", "skyjo.v1.MakeMoveRequest", flags=["-msg-template"])
    assert {"gameId", "move"} <= json.loads(described.partition("Message template:")[2]).keys()


@pytest.mark.needs_programs
def test_grpcurl_writes_protos_that_compile(grpcurl, tmp_path):
    grpcurl("list", flags=["-proto-out-dir", tmp_path])
    assert "// Deals a new game. Host only." in (tmp_path / "skyjo/v1/game_service.proto").read_text()
    protos = [path.relative_to(tmp_path) for path in tmp_path.rglob("*.proto")]
    protoc = [sys.executable, "-m", "grpc_tools.protoc", "-I.", "--descriptor_set_out=all.binpb"]
    subprocess.run([*protoc, *protos], cwd=tmp_path, check=True)
