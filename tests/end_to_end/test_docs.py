"""The docs' commands, run with the real grpcurl."""

import json
import re
import subprocess

import pytest

from scripts.tools import tool
from skyjo.transport.methods import METHODS
from skyjo.transport.statuses import STATUSES
from tests.support.docs import ROOT, run_page
from tests.support.processes import Replica


@pytest.fixture(scope="module")
def replica():
    with Replica(api_keys=None) as replica:
        yield replica


@pytest.mark.needs_programs
def test_the_readme(replica):
    assert run_page("README.md", replica, leave_out=["make run"])


@pytest.mark.needs_programs
def test_the_api_page(replica):
    assert run_page("docs/api.md", replica)


@pytest.mark.needs_programs
def test_the_sessions_page(replica):
    assert run_page("docs/sessions.md", replica)


@pytest.mark.needs_programs
def test_the_text_alone_leads_grpcurl_from_the_deal_to_a_winner(replica):
    def text(method, **request):
        request = json.dumps({"gameId": "by-text", "includeText": True, **request})
        command = [tool("grpcurl"), "-plaintext", "-d", request, replica.grpc, f"skyjo.v1.GameService/{method}"]
        return json.loads(subprocess.check_output(command))["text"]

    lines = text("CreateGame", players=[{"playerId": "ana"}, {"playerId": "ben"}], rules={"maxRounds": 1})
    player = "ana"
    while "Game over" not in lines[0]:
        if "Your moves:" not in lines:
            player = "ben" if player == "ana" else "ana"
            lines = text("GetGame", playerId=player)
            continue
        moves = dict(line.split()[:2] for line in lines[lines.index("Your moves:") + 1 :])
        kind = next(kind for kind in ("reveal:", "draw:", "discardDrawn:") if kind in moves)
        lines = text("MakeMove", playerId=player, move={kind[:-1]: json.loads(moves[kind])})
    assert re.search(r"Game over, won by (ana|ben)", lines[0])


def test_the_api_page_has_every_call_and_every_reason():
    page = (ROOT / "docs/api.md").read_text()
    assert all(f"| `{name}` |" in page for name in METHODS)
    assert set(re.findall(r"^\| `(\w+)` \| `(\w+)` \| (\d+) \|", page, re.MULTILINE)) == {
        (reason.name, status.grpc.name, str(status.http)) for reason, status in STATUSES.items()
    }


@pytest.mark.needs_programs
def test_every_link_between_pages_leads_somewhere():
    pages = subprocess.check_output(["git", "ls-files", "*.md"], cwd=ROOT, text=True).split()
    broken = []
    for page in (ROOT / name for name in pages):
        for path, anchor in re.findall(r"\]\((?!https?:)([^)#\s]*)(?:#([^)]+))?\)", page.read_text()):
            target = page.parent / path if path else page
            headings = re.findall(r"^#+ (.*)", target.read_text(), re.MULTILINE) if anchor and target.is_file() else []
            anchors = [re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings]
            if not target.exists() or (anchor and anchor not in anchors):
                broken.append(f"{page.relative_to(ROOT)}: {path}#{anchor}")
    assert not broken
