import asyncio
import json
import re
import subprocess
import sys
from collections import defaultdict

import pytest
import yaml

from skyjo.model.duties import Duty
from skyjo.model.refusals import Reason
from skyjo.transport.methods import METHODS, OPEN_SESSION
from tests.deploy.playing import deal, play
from tests.deploy.programs import DEPLOY, ROOT, run
from tests.deploy.stack import samples
from tests.support.api import GrpcApi
from tests.support.processes import RedisServer, Replica
from tests.support.waiting import eventually
from tests.support.webhook_receiver import Receiver

ALERTS = DEPLOY / "monitoring/alerts.yaml"
ALERT_TESTS = ROOT / "tests/deploy/alerts_test.yaml"
RULES = [rule for group in yaml.safe_load(ALERTS.read_text())["groups"] for rule in group["rules"]]
DASHBOARD = json.loads((DEPLOY / "monitoring/dashboard.json").read_text())
TARGETS = [target for panel in DASHBOARD["panels"] for target in panel["targets"]]
# Each query, with the text that shows its labels.
QUERIES = [(rule["expr"], rule["annotations"]["summary"]) for rule in RULES]
QUERIES += [(target["expr"], target.get("legendFormat", "")) for target in TARGETS]
QUERIES += [
    (metric, f"{{{{{label}}}}}") for metric, label in re.findall(r"label_values\((\w+), (\w+)\)", str(DASHBOARD))
]

ADDED_BY_PROMETHEUS = {"job", "instance"}
VALUES = {"reason": {"OK", *Reason.__members__}, "method": {*METHODS, OPEN_SESSION.name}, "kind": set(Duty)}
GROUPING = r"\b(?:by|on) \(([^)]*)\)"
MATCHER = r'(\w+)(?:=~|!~|!=|=)"([^"]*)"'


@pytest.fixture(scope="module")
def exported():
    """The labels of each metric of a server that has played, streamed, and lost its store."""

    async def exercise(redis, replica):
        async with GrpcApi(replica) as api:
            created = await deal(api)
            async with api.WatchGame(game_id=created.game.game_id) as messages:
                await anext(messages)
            await play(api, created)
        await eventually(lambda: any(sample.name == "skyjo_due_late_seconds_count" for sample in samples(replica)))
        redis.kill()
        await eventually(lambda: any(sample.name == "skyjo_due_failures_total" for sample in samples(replica)))

    with RedisServer() as redis, Receiver() as receiver, Replica(store=redis.url, **receiver.settings) as replica:
        asyncio.run(exercise(redis, replica))
        labels = defaultdict(set, up=set())
        for sample in samples(replica):
            labels[sample.name].update(sample.labels)
        return dict(labels)


def unknown_names(exported, query, caption=""):
    """The metrics, labels and label values in a query that no server has."""
    bare = re.sub(rf"{GROUPING}|\[[^]]*\]|\b(?:and|or|unless|offset)\b|\b\w+\(|\b(?:sum|count|max) ", " ", query)
    selectors = re.findall(r"\b([a-z_]\w*)(\{[^}]*\})?", bare)
    assert selectors
    unknown, labels = set(), set(ADDED_BY_PROMETHEUS)
    for metric, matchers in selectors:
        unknown |= {metric} - exported.keys()
        own = ADDED_BY_PROMETHEUS | exported.get(metric, set())
        labels |= own
        for label, values in re.findall(MATCHER, matchers):
            unknown |= {label} - own
            unknown |= set(values.split("|")) - VALUES[label] if label in VALUES else set()
    named = re.findall(r"\w+", " ".join(re.findall(GROUPING, query)))
    named += re.findall(r"\{\{(?: \$labels\.)?(\w+) ?\}\}", caption)
    return unknown | (set(named) - labels)


def test_every_metric_and_label_of_the_alerts_and_the_dashboard_exists(exported):
    assert {query: names for query, caption in QUERIES if (names := unknown_names(exported, query, caption))} == {}


def test_a_name_that_does_not_exist_is_noticed(exported):
    query = 'sum by (seat) (rate(skyjo_calls_total{reason=~"OK|LOST", code="5"}[5m])) / skyjo_calls'
    assert unknown_names(exported, query, "{{ $labels.pod }}") == {"seat", "LOST", "code", "skyjo_calls", "pod"}


def test_the_dashboard_shows_every_metric_of_the_server(exported):
    families = {re.sub(r"_(bucket|count|sum)$", "", name) for name in exported if name.startswith("skyjo_")}
    assert {name for name in families if not any(name in target["expr"] for target in TARGETS)} == set()


def test_the_alerts_fire_when_they_should_and_only_then():
    assert f"{len(RULES)} rules found" in run("promtool", "check", "rules", ALERTS)
    assert "SUCCESS" in run("promtool", "test", "rules", ALERT_TESTS)


def test_every_alert_is_seen_to_fire():
    cases = [
        case for test in yaml.safe_load(ALERT_TESTS.read_text())["tests"] for case in test.get("alert_rule_test", [])
    ]
    assert {case["alertname"] for case in cases if "exp_alerts" in case} == {rule["alert"] for rule in RULES}


def test_the_dashboards_queries_are_promql(tmp_path):
    rules = [
        {"record": f"query_{number}", "expr": target["expr"].replace("$__rate_interval", "5m")}
        for number, target in enumerate(TARGETS)
    ]
    (tmp_path / "rules.yaml").write_text(yaml.dump({"groups": [{"name": "dashboard", "rules": rules}]}))
    assert f"{len(TARGETS)} rules found" in run("promtool", "check", "rules", tmp_path / "rules.yaml")


def test_every_variable_is_a_setting_of_the_server():
    def variables(text):
        return set(re.findall(r"\bSKYJO_[A-Z_]+", text))

    files = [path for path in DEPLOY.rglob("*") if path.is_file() and "__pycache__" not in path.parts]
    named = variables("\n".join(path.read_text() for path in [*files, ROOT / "docs/deploy.md"]))
    assert "SKYJO_STORE" in named
    assert named <= variables(subprocess.check_output([sys.executable, "-m", "skyjo", "serve", "--help"], text=True))
