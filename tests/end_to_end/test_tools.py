"""`make test` takes a program only if it is new enough, and says why it could not get one."""

import sys

import pytest

from scripts import tools
from scripts.tools import MissingTool, tool

OLD, NEW = "Redis server v=6.0.16 sha=00000000:0", "Redis server v=10.0.1 sha=00000000:0"


@pytest.fixture
def install(tmp_path, monkeypatch):
    """Writes a shell script. PATH has only the folders `first` and `second`, and nothing has been fetched."""
    monkeypatch.setattr(tools, "TOOLS", tmp_path / "tools")
    monkeypatch.setenv("PATH", f"{tmp_path / 'first'}:{tmp_path / 'second'}")

    def install(path, script):
        program = tmp_path / path
        program.parent.mkdir(parents=True, exist_ok=True)
        program.write_text(f"#!/bin/sh\n{script}\n")
        program.chmod(0o755)
        return str(program)

    return install


def complaint(program):
    with pytest.raises(MissingTool) as raised:
        tool(program)
    return str(raised.value)


@pytest.mark.parametrize("place", ["second", "tools/redis-server/bin"])
@pytest.mark.parametrize("unfit", [f"echo {OLD}", "exit 127"])
def test_a_redis_that_is_too_old_or_broken_is_passed_over(install, unfit, place):
    install("first/redis-server", unfit)
    newer = install(f"{place}/redis-server", f"echo {NEW}")
    assert tool("redis-server") == newer


def test_an_old_redis_that_was_fetched_earlier_is_not_taken(install):
    install("tools/redis-server/bin/redis-server", f"echo {OLD}")
    assert "redis-server 7 or later" in complaint("redis-server")


def test_a_build_that_names_no_version_is_taken(install):
    assert install("first/grpcurl", "echo 'grpcurl dev build <no version set>' >&2") == tool("grpcurl")


def test_a_failure_gives_the_cause_for_each_way(install):
    old = install("first/redis-server", f"echo {OLD}")
    install("first/apt-get", "echo 'E: Could not resolve the mirror' >&2; exit 100")
    assert complaint("redis-server").splitlines() == [
        "The tests need redis-server 7 or later, and could not get it.",
        f"  PATH: {old} is version 6.0.16",
        "  conda-forge: micromamba, mamba and conda are not installed",
        "  apt: apt-get ended with code 100",
        "    E: Could not resolve the mirror",
        "Install it and put it on PATH, or install micromamba to have it fetched.",
    ]


def test_on_macos_a_failure_names_homebrew(install, monkeypatch):
    monkeypatch.setattr(sys, "platform", "darwin")
    assert "brew install redis" in complaint("redis-server")
