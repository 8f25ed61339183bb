"""Finds the programs that the tests run, and fetches missing ones into .tools/ without changing the system.

`python scripts/tools.py redis-server grpcurl` prints where each one is.
"""

import fcntl
import os
import re
import shutil
import subprocess
import sys
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import NamedTuple

TOOLS = Path(__file__).resolve().parent.parent / ".tools"


class Source(NamedTuple):
    conda: str = ""  # its bound, as in redis-server>=7, holds for the program wherever that comes from
    debian: str = ""  # separated by spaces
    go: str = ""
    brew: str = ""  # only named as advice, since Homebrew changes the system

    @property
    def oldest(self) -> str:
        return self.conda.partition(">=")[2]


SOURCES = {
    # Debian's servers are links to a program of its tools package.
    "redis-server": Source(conda="redis-server>=7", debian="redis-server redis-tools", brew="redis"),
    "valkey-server": Source(conda="valkey-server", debian="valkey-server valkey-tools", brew="valkey"),
    "grpcurl": Source(conda="grpcurl>=1.9.2", go="github.com/fullstorydev/grpcurl/cmd/grpcurl@v1.9.3", brew="grpcurl"),
    "curl": Source(conda="curl", debian="curl", brew="curl"),
    "git": Source(conda="git", brew="git"),
}


class MissingTool(Exception):
    pass


def tool(program: str, source: Source | None = None) -> str:
    """The path of a version that is new enough: on PATH, or in .tools/, where it is fetched to if need be."""
    source = source or SOURCES.get(program, Source())
    flaws = []
    for folder in os.get_exec_path():
        if found := shutil.which(program, path=folder):
            if not (flaw := _flaw(found, source)):
                return found
            flaws.append(f"PATH: {flaw}")
    home = TOOLS / program
    fetched = home / "bin" / program
    TOOLS.mkdir(exist_ok=True)
    with (TOOLS / f"{program}.lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        if not fetched.exists() or _flaw(str(fetched), source):
            _fetch(program, source, home, *flaws or ["PATH: it is not there"])
    return str(fetched)


def _flaw(path: str, source: Source) -> str:
    """Why this copy will not do, if it will not. A build that names no version is taken."""
    if not source.oldest:
        return ""
    try:
        version = _version(path, Path(path).stat().st_mtime_ns)
    except MissingTool as error:
        return str(error)
    return f"{path} is version {version}" if version and _numbers(version) < _numbers(source.oldest) else ""


@cache
def _version(path: str, _modified: int) -> str:
    """`_modified` keeps the cache from answering for a file that has been replaced."""
    said = _run(path, "version" if Path(path).name == "helm" else "--version")
    return found[0] if (found := re.search(r"\d+(\.\d+)+", said)) else ""


def _numbers(version: str) -> list[int]:
    return [int(part) for part in version.split(".")]


def _fetch(program: str, source: Source, home: Path, *failures: str) -> None:
    ways: list[tuple[str, str, Callable[[str, Path], None]]] = [
        ("conda-forge", source.conda, _from_conda_forge),
        ("apt", source.debian, _from_debian),
        ("Go", source.go, _from_go),
    ]
    fetched = home / "bin" / program
    for name, package, fetch in ways:
        if not package:
            continue
        shutil.rmtree(home, ignore_errors=True)
        try:
            fetch(package, home)
            flaw = _flaw(str(fetched), source) if fetched.exists() else f"{package} has no {program}"
        except (MissingTool, OSError) as error:
            flaw = str(error)
        if not flaw:
            return
        failures += (f"{name}: {flaw}",)
    shutil.rmtree(home, ignore_errors=True)
    wanted = f"{program} {source.oldest} or later" if source.oldest else program
    raise MissingTool("\n  ".join([f"The tests need {wanted}, and could not get it.", *failures]) + _advice(source))


def _advice(source: Source) -> str:
    with_brew = f" (brew install {source.brew})" if source.brew and sys.platform == "darwin" else ""
    or_conda = ", or install micromamba to have it fetched" if source.conda else ""
    return f"\nInstall it and put it on PATH{with_brew}{or_conda}."


def _run(*command: str, cwd: Path | None = None, **environment: str) -> str:
    """Its output and its errors, in English."""
    if not shutil.which(command[0]):
        raise MissingTool(f"{command[0]} is not installed")
    env = os.environ | {"LC_ALL": "C"} | environment
    try:
        done = subprocess.run(command, cwd=cwd, env=env, capture_output=True, text=True, errors="replace")
    except OSError as error:
        raise MissingTool(f"{command[0]} does not start: {error.strerror}") from None
    if done.returncode:
        last_lines = (done.stderr or done.stdout).strip().splitlines()[-5:]
        raise MissingTool("\n    ".join([f"{command[0]} ended with code {done.returncode}", *last_lines]))
    return done.stdout + done.stderr


def _from_conda_forge(package: str, home: Path) -> None:
    conda = next(filter(shutil.which, ["micromamba", "mamba", "conda"]), None)
    if conda is None:
        raise MissingTool("micromamba, mamba and conda are not installed")
    _run(conda, "create", "--yes", "--prefix", str(home), "--override-channels", "--channel", "conda-forge", package)


def _from_debian(packages: str, home: Path) -> None:
    """Unpacks the packages, and the dependencies that the system lacks, and wraps their programs to find them."""
    state = home / "apt"
    (state / "lists" / "partial").mkdir(parents=True)
    apt = ["apt-get", "-o", f"Dir::State::Lists={state / 'lists'}", "-o", f"Dir::Cache={state}"]
    failed_update = None
    try:
        _run(*apt, "update", "-o", "APT::Update::Error-Mode=any")
    except MissingTool as error:
        failed_update = error  # perhaps only of a repository that we do not need
    try:
        plan = _run(*apt, "install", "--simulate", "--reinstall", "--no-install-recommends", *packages.split())
    except MissingTool as error:
        raise failed_update or error from None
    needed = {*packages.split(), *(line.split()[1] for line in plan.splitlines() if line.startswith("Inst "))}
    _run(*apt, "download", *needed, cwd=state)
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
