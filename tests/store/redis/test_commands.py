"""A Redis command that is not listed would pass every other test, and fail under the documented ACL."""

import re

from skyjo.store.redis.scripts import NEEDED_COMMANDS
from tests.support.docs import ROOT

STORE = ROOT / "service/skyjo/store/redis"


def test_every_command_that_the_server_runs_in_a_script_is_listed_as_needed():
    scripts = "".join(file.read_text() for file in STORE.glob("lua/*.lua"))
    callers = "".join(file.read_text() for file in STORE.glob("*.py") if file.name != "migration.py")
    in_scripts = set(re.findall(r"redis\.p?call\('(\w+)'", scripts))
    read_directly = set(re.findall(r'_read\(\s*partition,\s*"(\w+)"', callers))
    assert "RPUSH" in in_scripts and "ZSCORE" in read_directly
    assert (in_scripts | read_directly) - set(NEEDED_COMMANDS) == set()


def test_the_documented_acl_allows_every_needed_command():
    acl = re.search(r"ACL SETUSER skyjo on .*", (ROOT / "docs/operations.md").read_text(encoding="utf-8"))[0]
    assert set(NEEDED_COMMANDS) - set(re.findall(r"\+(\w+)", acl.upper())) == set()
