"""Following a client's README in a project outside the clone."""

import re
import subprocess

from tests.support.docs import ROOT
from tests.support.processes import environment


def blocks(client, language):
    readme = (ROOT / "clients" / client / "README.md").read_text(encoding="utf-8")
    return re.findall(rf"^```{language}\n(.*?)^```$", readme, re.MULTILINE | re.DOTALL)


def shell(commands, folder, **variables):
    """Returns what the commands printed, and fails with it if one of them does."""
    done = subprocess.run(
        ["bash", "-euc", commands],
        cwd=folder,
        env=environment(SKYJO_CLONE=ROOT, **variables),
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
    )
    assert done.returncode == 0, done.stdout
    return done.stdout


def ranked_players(output):
    return sorted(re.findall(r"[12]\. (\w+): -?\d+ points", output))
