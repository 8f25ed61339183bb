import inspect
import pickle
import re
import subprocess
import sys
from pathlib import Path

import grpc
import pytest
from skyjo_client import AsyncClient, Client, SkyjoError, v1

from scripts.generate import copy_imports
from skyjo.v1 import game_service_pb2 as servers_stubs
from tests.support.processes import API_KEY, Replica, environment

ROOT = Path(__file__).parents[2]
PACKAGE = ROOT / "clients" / "python"


def test_it_installs_without_the_server_and_its_readme_runs_and_type_checks(tmp_path, running):
    def run(*command, **variables):
        done = subprocess.run(command, cwd=tmp_path, env=environment(**variables), capture_output=True, text=True)
        assert done.returncode == 0, done.stdout + done.stderr
        return done.stdout

    python = tmp_path / "venv" / "bin" / "python"
    run(sys.executable, "-m", "venv", "--without-pip", "venv")
    run(
        sys.executable,
        "-m",
        "pip",
        "--python",
        python,
        "install",
        "--no-compile",
        "-c",
        ROOT / "constraints.txt",
        PACKAGE,
    )
    (packages,) = tmp_path.glob("venv/lib/*/site-packages")
    assert not (packages / "skyjo").exists()
    assert list(packages.glob("skyjo_client-*/licenses/LICENSE"))
    assert (packages / "skyjo_client" / "py.typed").exists()

    server = running(Replica())
    blocking, asynchronous = re.findall(r"```python\n(.*?)```", (PACKAGE / "README.md").read_text(), re.DOTALL)
    for name, example in ("blocking.py", blocking), ("asynchronous.py", asynchronous):
        (tmp_path / name).write_text(example)
        assert re.match(r"Winner: \w", run(python, name, SKYJO_SERVER=server.grpc, SKYJO_API_KEY=API_KEY))
    # Under --strict, an ignore that silences nothing is an error.
    (tmp_path / "wrong.py").write_text(
        "import skyjo_client\nskyjo_client.Client().get_game(7)  # type: ignore[arg-type]\n"
    )
    run(sys.executable, "-m", "mypy", "--strict", f"--cache-dir={ROOT / '.mypy_cache'}", *tmp_path.glob("*.py"))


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


def test_the_docs_command_makes_stubs(tmp_path):
    copy_imports()
    for folder in ".venv", ".tools", "proto":
        (tmp_path / folder).symlink_to(ROOT / folder)
    (command,) = re.findall(r"```sh\n(.*?)```", (ROOT / "docs" / "clients.md").read_text(), re.DOTALL)
    subprocess.run(["sh", "-ec", command], cwd=tmp_path, check=True)
    assert "class GameServiceStub" in (tmp_path / "build/stubs/skyjo/v1/game_service_pb2_grpc.py").read_text()
