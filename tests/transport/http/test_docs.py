"""The commands in docs/http.md run as shown, and a page that lies is caught."""

import pytest

from skyjo.transport.methods import METHODS
from skyjo.transport.statuses import STATUSES
from tests.support.docs import ROOT, run_page


@pytest.mark.needs_programs
def test_the_commands_of_the_http_page_run_as_shown(open_replica):
    assert len(run_page("docs/http.md", open_replica)) > 1


def test_the_http_page_lists_every_route_and_code():
    page = (ROOT / "docs" / "http.md").read_text(encoding="utf-8").replace("{gameId}", "{game_id}")
    rows = [f"| `{method.name}` | `{method.http_verb} {method.http_path}` |" for method in METHODS.values()]
    rows += [f"\n| {status.http} |" for status in STATUSES.values()]
    assert [row for row in rows if row not in page] == []


@pytest.fixture
def run_text(tmp_path, open_replica):
    def run(markdown, **options):
        (tmp_path / "page.md").write_text(markdown, encoding="utf-8")
        return run_page(tmp_path / "page.md", open_replica, **options)

    return run


@pytest.mark.needs_programs
def test_the_blocks_of_a_page_share_one_shell_and_reach_both_ports(run_text):
    outputs = run_text(
        "```sh\nmake run\n```\n"
        "```sh\n# not a heading\nURL=localhost:8080\n```\n"
        '```sh\ncurl -s $URL/healthz\n```\nIt prints:\n```json\n{\n  "status": "…"\n}\n```\n'
        "```sh\ngrpcurl -plaintext localhost:50051 list\n```\n## Next\n```text\nnot its output\n```\n",
        leave_out=["make run"],
    )
    assert outputs[1] == '{"status":"ok"}'
    assert "skyjo.v1.GameService" in outputs[2]


@pytest.mark.needs_programs
@pytest.mark.parametrize(
    ("markdown", "complaint"),
    [
        ("```sh\nfalse | cat\necho on\n```\n", "ended with code 1"),
        ("```sh\necho one two\n```\n```text\ntwo\none\n```\n", "but the page shows 'one'"),
        ("```sh\ncurl -s localhost:8080/v1/games/none\n```\n", "a refusal that the page does not show"),
        ("No commands.\n", "has no commands"),
    ],
)
def test_a_page_that_does_not_work_as_shown_fails(run_text, markdown, complaint):
    with pytest.raises(AssertionError, match=complaint):
        run_text(markdown)
