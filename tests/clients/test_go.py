import pytest

from tests.clients.bridge import PipeBridge
from tests.clients.builds import GO, go_program
from tests.clients.promises import GrpcPromises
from tests.clients.readme_project import blocks, ranked_players, shell
from tests.clients.remote_control import remote_control
from tests.support.processes import API_KEY, Replica

pytestmark = pytest.mark.timeout(900)  # the first run also downloads and compiles gRPC


class TestGo(GrpcPromises):
    @pytest.fixture(scope="class")
    @classmethod
    def form(cls, tmp_path_factory):
        with PipeBridge().running(*go_program("bridge", tmp_path_factory.mktemp("go"))) as bridge:
            yield bridge


def test_the_go_tests_pass_against_real_servers():
    with remote_control() as variables:
        output = shell("go test -count=1 -parallel=16 -timeout=10m .", GO, **variables)
    assert output.startswith("ok") and "no tests to run" not in output


def test_the_readme_example_plays_a_game_in_an_outside_module(tmp_path, running):
    (example,) = blocks("go", "go")
    (tmp_path / "main.go").write_text(example.replace("localhost:50051", running(Replica()).grpc))
    (install,) = blocks("go", "sh")
    output = shell(f"go mod init example.com/outside\n{install}go vet .\ngo run .", tmp_path, SKYJO_API_KEY=API_KEY)
    assert ranked_players(output) == ["ana", "bot"]
