"""An earlier release's four clients pass their own tests against the new server, and so does its `skyjo load`."""

import json
import subprocess
import sys
from pathlib import Path

import pytest

from skyjo import __version__
from tests.support.processes import API_KEY, Replica, environment

pytestmark = pytest.mark.timeout(900)  # the first run also downloads and compiles

PLUGINS = Path(__file__).with_name("plugins")
# These wait for a client's own timers, with a server that is cut off.
WITHOUT_A_SERVER = "dead_connection or give_up or handshake"
# These expect a page of ListGames of over 4 MiB, which a default gRPC client cannot take.
WITHOUT_LONG_PAGES = {
    "GOFLAGS": "-skip=TestAnAnswerMayBeLargerThanFourMiB",
    "MAVEN_OPTS": "-Dtest=!SkyjoClientTest#answersMayBeLargerThanFourMebibytes",
}
SUITES = {
    "python": ["tests/clients/test_python.py"],
    "typescript": [
        "tests/clients/test_typescript.py::TestGrpcInNode",
        "tests/clients/test_typescript.py::TestFetchInChromium",
    ],
    "go": ["tests/clients/test_go.py::test_the_go_tests_pass_against_real_servers"],
    "java": ["tests/clients/test_java.py::test_the_java_tests_pass_against_real_servers"],
}


def python_in(release, *arguments):
    """In the release's folder, with its tests and its Python client. But `skyjo`, which they start, is the new one."""
    env = environment(PYTHONPATH=f"{release.folder / 'clients' / 'python' / 'src'}:{PLUGINS}")
    env |= {name: f"{env.get(name, '')} {flag}" for name, flag in WITHOUT_LONG_PAGES.items()}
    done = subprocess.run([sys.executable, *arguments], cwd=release.folder, env=env, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def test_the_suites_below_have_the_earlier_client_and_the_new_server(release):
    assert python_in(release, "-m", "skyjo", "--version").split()[-1] == __version__ != release.version
    assert python_in(release, "-c", "import skyjo_client; print(skyjo_client.__file__)").startswith(str(release.folder))


@pytest.mark.parametrize("client", SUITES)
def test_its_client_passes_its_own_tests(release, client, tmp_path):
    options = "-q", "-p", "known_fields_only", f"--basetemp={tmp_path}/pytest", "-k", f"not ({WITHOUT_A_SERVER})"
    assert " passed" in python_in(release, "-m", "pytest", *options, *SUITES[client])


def test_its_load_test_passes_over_both_transports(release, redis_url, running):
    replica = running(Replica(store=redis_url))
    targets, flags = (replica.grpc, replica.http), ("--games=8", "--watchers=5", "--duration=3s", "--max-errors=0")
    command = [release.skyjo, "load", *targets, *flags, "--json"]
    done = subprocess.run(command, env=environment(SKYJO_API_KEY=API_KEY), capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    assert json.loads(done.stdout)["games_checked"] >= 8
