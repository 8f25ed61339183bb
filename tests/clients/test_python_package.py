import inspect
import pickle
import re
import subprocess
import sys
from importlib.metadata import distributions, version
from pathlib import Path
from textwrap import dedent

import grpc
import pytest
from skyjo_client import AsyncClient, Client, SkyjoError, v1

from clients.python.generate import OLDEST_PYTHON
from scripts.generate import protoc
from skyjo.v1 import game_service_pb2 as servers_stubs
from tests.support.processes import API_KEY, Replica, environment

ROOT = Path(__file__).parents[2]
PACKAGE = ROOT / "clients" / "python"
UV = sys.executable, "-m", "uv", "--quiet", "--no-config"
LIBRARIES = {"oldest": ["--resolution", "lowest-direct"], "newest": ["--constraint", ROOT / "constraints.txt"]}


def run(*command, cwd, **variables):
    done = subprocess.run(command, cwd=cwd, env=environment(**variables), capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


@pytest.fixture(scope="module", params=LIBRARIES)
def python(request, tmp_path_factory):
    """One that has only the client, with the oldest or the newest libraries that it allows."""
    venv = tmp_path_factory.mktemp(request.param, numbered=False)
    run(*UV, "venv", "--python", sys.executable, venv, cwd=venv)
    requirements = "--requirements", PACKAGE / "pyproject.toml", *LIBRARIES[request.param]
    run(
        *UV, "pip", "install", "--python", venv, "--reinstall-package", "skyjo-client", PACKAGE, *requirements, cwd=venv
    )
    return venv / "bin" / "python"


@pytest.fixture(scope="module")
def server():
    with Replica() as server:
        yield {"SKYJO_SERVER": server.grpc, "SKYJO_API_KEY": API_KEY}


def write_readme_examples(folder):
    examples = re.findall(r"```python\n(.*?)```", (PACKAGE / "README.md").read_text(), re.DOTALL)
    for name, example in zip(["blocking.py", "asynchronous.py"], examples, strict=False):
        (folder / name).write_text(example)
    return folder / "blocking.py", folder / "asynchronous.py"


def test_it_installs_without_the_server_beside_old_and_new_libraries(python):
    (packages,) = python.parents[1].glob("lib/*/site-packages")
    assert not (packages / "skyjo").exists()
    assert list(packages.glob("skyjo_client-*/licenses/LICENSE"))
    assert (packages / "skyjo_client" / "py.typed").exists()
    versions = {found.name: found.version for found in distributions(path=[str(packages)])}
    if python.parents[1].name == "oldest":
        assert versions["protobuf"].startswith("5.29.") and versions["grpcio"].startswith("1.71.")
    else:
        assert (versions["protobuf"], versions["grpcio"]) == (version("protobuf"), version("grpcio"))


def test_its_readme_runs(python, server, tmp_path):
    for example in write_readme_examples(tmp_path):
        assert re.match(r"Winner: \w", run(python, example, cwd=tmp_path, **server))


def test_it_reads_errors_times_and_streams(python, server, tmp_path):
    script = """
        import datetime
        from skyjo_client import Client, SkyjoError, v1
        from os import environ

        with Client(environ["SKYJO_SERVER"], environ["SKYJO_API_KEY"]) as host:
            rules = v1.Rules(turn_timeout=datetime.timedelta(hours=1), time_bank=datetime.timedelta(0))
            game = host.create_game(["ana", "ben"], rules=rules).game
            assert game.rules.HasField("time_bank")
            assert game.deadline.ToSeconds() - game.server_time.ToSeconds() == 3600
            try:
                host.make_move(game.game_id, v1.Move(reveal=12), player_id="ana")
            except SkyjoError as error:
                print(error.reason, error.metadata["field"])
            host.abort_game(game.game_id)
            print(v1.Phase.Name(list(host.watch_game(game.game_id))[-1].game.phase))
    """
    printed = run(python, "-c", dedent(script), cwd=tmp_path, **server)
    assert printed.split() == ["INVALID_FIELD", "move.reveal", "PHASE_ABORTED"]


def test_it_has_sessions_and_an_open_one_lets_a_program_exit(python, server, tmp_path):
    script = """
        import asyncio
        from os import environ
        from skyjo_client import AsyncClient, Client, SkyjoError, v1

        target = environ["SKYJO_SERVER"], environ["SKYJO_API_KEY"]
        host = Client(*target, session=True)
        game = host.create_game(["ana", "ben"]).game.game_id
        turns = iter(host.seat(game, "ana").turns())
        print(next(turns).version)

        async def main():
            seat = AsyncClient(*target, session=True).seat(game, "ben")
            for _ in range(2):
                try:
                    print((await seat.move(v1.Move(reveal=0))).game.version)
                except SkyjoError as error:
                    print(error.status.name)

        asyncio.run(main())
        print(next(turns).version)
    """
    assert run(python, "-c", dedent(script), cwd=tmp_path, **server).split() == ["1", "2", "FAILED_PRECONDITION", "2"]


@pytest.mark.parametrize("first", ["skyjo_client", "skyjo.v1.game_service_pb2"])
def test_an_application_may_have_its_own_stubs_of_the_same_protos(python, own_stubs, first):
    script = f"""
        import {first}
        from google.api import annotations_pb2
        from skyjo.v1.game_service_pb2 import MakeMoveRequest
        from skyjo_client import v1

        assert "site-packages" not in annotations_pb2.__file__
        print(MakeMoveRequest(move=v1.Move(reveal=3)).move.reveal)
    """
    assert run(python, "-c", dedent(script), cwd=own_stubs) == "3\n"


@pytest.fixture(scope="module")
def own_stubs(tmp_path_factory):
    """Of Skyjo's protos and of Google's, as from the folder of `make protos`."""
    folder = tmp_path_factory.mktemp("own")
    googles = "google/api/annotations.proto", "google/api/http.proto", "google/rpc/error_details.proto"
    protoc(f"--python_out={folder}", *googles, python=OLDEST_PYTHON)
    return folder


def test_other_protos_under_the_same_names_get_an_error_that_says_what_to_do(python, tmp_path):
    script = """
        from google.protobuf import descriptor_pb2, descriptor_pool

        descriptor_pool.Default().Add(descriptor_pb2.FileDescriptorProto(name="skyjo/v1/game.proto"))
        try:
            import skyjo_client
        except ImportError as error:
            print(error)
    """
    assert "Use skyjo_client.v1" in run(python, "-c", dedent(script), cwd=tmp_path)


def test_its_readme_type_checks(tmp_path):
    write_readme_examples(tmp_path)
    # Under --strict, an ignore that silences nothing is an error.
    (tmp_path / "wrong.py").write_text(
        "import skyjo_client\nskyjo_client.Client().get_game(7)  # type: ignore[arg-type]\n"
    )
    cache = f"--cache-dir={ROOT / '.mypy_cache'}"
    run(sys.executable, "-m", "mypy", "--strict", cache, *tmp_path.glob("*.py"), cwd=tmp_path)


def test_it_shares_a_process_with_the_server():
    request = servers_stubs.MakeMoveRequest(move=v1.Move(reveal=3))
    assert pickle.loads(pickle.dumps(request)) == v1.MakeMoveRequest(move=v1.Move(reveal=3))


@pytest.mark.parametrize("client", [Client, AsyncClient])
def test_every_field_of_every_rpc_is_a_parameter(client):
    for rpc in servers_stubs.DESCRIPTOR.services_by_name["GameService"].methods:
        method = getattr(client, re.sub(r"(?<!^)([A-Z])", r"_\1", rpc.name).lower())
        assert set(inspect.signature(method).parameters) == {"self", *rpc.input_type.fields_by_name}


def test_an_error_can_cross_to_another_process():
    error = pickle.loads(
        pickle.dumps(SkyjoError(grpc.StatusCode.ABORTED, "Too late.", "STALE_VERSION", {"version": "3"}))
    )
    assert (str(error), error.metadata) == ("STALE_VERSION: Too late.", {"version": "3"})


def test_a_url_is_not_taken_for_an_address():
    with pytest.raises(ValueError, match="host:port"):
        Client("http://localhost:8080")
