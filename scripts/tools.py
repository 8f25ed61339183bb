"""Finds the programs that the tests run, and fetches missing ones into .tools/ without changing the system.

`python scripts/tools.py redis-server grpcurl` prints where each one is.
"""

import fcntl
import os
import shutil
import subprocess
import sys
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

TOOLS = Path(__file__).resolve().parent.parent / ".tools"


class Source(NamedTuple):
    conda: str = ""
    debian: str = ""
    go: str = ""


SOURCES = {
    "redis-server": Source(conda="redis-server>=7", debian="redis-server"),
    "valkey-server": Source(conda="valkey-server", debian="valkey-server"),
    "grpcurl": Source(conda="grpcurl", go="github.com/fullstorydev/grpcurl/cmd/grpcurl@v1.9.3"),
}


class MissingTool(Exception):
    pass


def tool(program: str, source: Source | None = None) -> str:
    """The program's path: on PATH, or in .tools/, where it is fetched to if need be."""
    if on_path := shutil.which(program):
        return on_path
    home = TOOLS / program
    fetched = home / "bin" / program
    TOOLS.mkdir(exist_ok=True)
    with (TOOLS / f"{program}.lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        if not fetched.exists():
            _fetch(program, source or SOURCES[program], home)
    return str(fetched)


def _fetch(program: str, source: Source, home: Path) -> None:
    ways: list[tuple[str, Callable[[str, Path], None]]] = [
        (source.conda, _from_conda_forge),
        (source.debian, _from_debian),
        (source.go, _from_go),
    ]
    for package, fetch in ways:
        if not package:
            continue
        try:
            fetch(package, home)
        except (OSError, subprocess.CalledProcessError):
            shutil.rmtree(home, ignore_errors=True)
        if (home / "bin" / program).exists():
            return
    raise MissingTool(f"{program} is not on PATH and could not be fetched: install it, or install micromamba.")


def _run(*command: str, cwd: Path | None = None, **environment: str) -> str:
    env = os.environ | environment
    return subprocess.run(command, cwd=cwd, env=env, check=True, capture_output=True, text=True).stdout


def _from_conda_forge(package: str, home: Path) -> None:
    conda = next(filter(shutil.which, ["micromamba", "mamba"]), "conda")
    _run(conda, "create", "--yes", "--prefix", str(home), "--override-channels", "--channel", "conda-forge", package)


def _from_debian(package: str, home: Path) -> None:
    """Unpacks the package, and the dependencies that the system lacks, and wraps its programs to find them."""
    state = home / "apt"
    (state / "lists" / "partial").mkdir(parents=True)
    apt = ["apt-get", "-o", f"Dir::State::Lists={state / 'lists'}", "-o", f"Dir::Cache={state}"]
    _run(*apt, "update")
    plan = _run(*apt, "install", "--simulate", "--no-install-recommends", package)
    _run(*apt, "download", *(line.split()[1] for line in plan.splitlines() if line.startswith("Inst ")), cwd=state)
    for archive in state.glob("*.deb"):
        _run("dpkg-deb", "--extract", str(archive), str(home))
    shutil.rmtree(state)
    libraries = ":".join(str(folder) for folder in home.glob("usr/lib/*-linux-*"))
    (home / "bin").mkdir(exist_ok=True)
    for program in home.glob("usr/*bin/*"):
        wrapper = home / "bin" / program.name
        wrapper.write_text(f'#!/bin/sh\nLD_LIBRARY_PATH="{libraries}" exec "{program}" "$@"\n')
        wrapper.chmod(0o755)


def _from_go(package: str, home: Path) -> None:
    _run("go", "install", package, GOBIN=str(home / "bin"))


if __name__ == "__main__":
    try:
        for name in sys.argv[1:]:
            print(tool(name))
    except MissingTool as error:
        sys.exit(str(error))
