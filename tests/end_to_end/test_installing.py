"""Installed outside the checkout, with nothing but what the package declares."""

import subprocess
import sys
from pathlib import Path

import httpx
import pytest

from skyjo.v1 import game_pb2 as pb
from tests.support.api import GrpcApi
from tests.support.games import deal
from tests.support.processes import Replica

ROOT = Path(__file__).parents[2]
UV = sys.executable, "-m", "uv", "--quiet", "--no-config"


def run(*command):
    subprocess.run(list(map(str, command)), check=True)


def wheel(folder):
    run(*UV, "build", "--out-dir", folder, ROOT)  # by way of the source distribution
    return next(folder.glob("*.whl"))


def git_url(folder):
    return f"git+{ROOT.as_uri()}"


@pytest.fixture(params=[wheel, pytest.param(git_url, marks=pytest.mark.needs_programs)])
def installed(request, tmp_path):
    venv = tmp_path / "venv"
    run(*UV, "venv", "--python", sys.executable, venv)
    run(*UV, "pip", "install", "--python", venv, "--constraint", ROOT / "constraints.txt", request.param(tmp_path))
    with Replica(skyjo=[venv / "bin" / "skyjo"], env={"OTEL_TRACES_EXPORTER": "console"}) as replica:
        yield replica


async def test_it_plays_a_game_and_serves_its_pages(installed):
    assert "traces need the otel extra" in installed.output
    async with GrpcApi(installed) as api, httpx.AsyncClient(base_url=installed.http, trust_env=False) as http:
        table = await deal(api, rules={"max_rounds": 1})
        assert (await api.SuggestMove(game_id=table.id, player_id="ana")).version == 1
        assert (await table.play_out()).phase == pb.PHASE_FINISHED
        for path in "/", "/docs", "/openapi.json":
            assert (await http.get(path)).status_code == 200
