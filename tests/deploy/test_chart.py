import re
import subprocess
from contextlib import closing

import httpx
import pytest
import trustme
import yaml

import skyjo
from scripts.tools import tool
from skyjo.settings import Settings
from skyjo.store.heartbeats import GRACE, HANDOVER
from skyjo.store.migration import STORE_VERSION
from tests.deploy.cluster import ApiServer, Etcd
from tests.deploy.programs import DEPLOY, ROOT, attempt, run
from tests.support.processes import API_KEY, Replica
from tests.support.webhook_receiver import Receiver

CHART = DEPLOY / "helm/skyjo"
ALERTS = DEPLOY / "monitoring/alerts.yaml"
IMAGE = "--set=image.repository=registry.example.com/skyjo"
EVERY_OPTION = f"--values={DEPLOY.parent / 'tests/deploy/every_option.yaml'}"
DEPLOYMENT = f"skyjo-store-{STORE_VERSION}"
RELEASE_1_1 = "74c023e13989ed9bfdabb7b5ba7bf321573be467"


def rendered(*flags):
    documents = yaml.safe_load_all(run("helm", "template", "skyjo", CHART, IMAGE, *flags))
    return {(each["kind"], each["metadata"]["name"]): each for each in documents if each}


def pod_of(objects):
    return objects["Deployment", DEPLOYMENT]["spec"]["template"]


@pytest.fixture(scope="module")
def kubernetes():
    with Etcd() as etcd, ApiServer(etcd) as server, closing(server.client):
        yield server


@pytest.fixture(autouse=True)
def _helm_keeps_to_its_own_folder(monkeypatch, tmp_path):
    for name in "KUBECONFIG", "KUBECACHEDIR", "HELM_CACHE_HOME", "HELM_CONFIG_HOME":
        monkeypatch.setenv(name, str(tmp_path / name))


def test_the_chart_passes_helm_lint():
    assert "0 chart(s) failed" in run("helm", "lint", "--strict", CHART, IMAGE)


@pytest.mark.parametrize("flags", [[], [EVERY_OPTION]], ids=["defaults", "every option"])
def test_kubernetes_takes_the_chart_and_admits_its_pod_as_restricted(kubernetes, namespace, flags):
    client = kubernetes.client
    labels = {"pod-security.kubernetes.io/enforce": "restricted"}
    client.post("/api/v1/namespaces", json={"metadata": {"name": namespace, "labels": labels}}).raise_for_status()
    target = "--kubeconfig", kubernetes.kubeconfig, "--namespace", namespace
    done = attempt("helm", "install", "skyjo", CHART, IMAGE, *flags, *target)
    assert (done.returncode, done.stderr) == (0, "")
    template = client.get(f"/apis/apps/v1/namespaces/{namespace}/deployments/{DEPLOYMENT}").json()["spec"]["template"]
    template["metadata"]["name"] = "skyjo"
    admitted = client.post(f"/api/v1/namespaces/{namespace}/pods", json=template)
    assert admitted.status_code == 201, admitted.text


def test_helm_upgrade_replaces_the_deployment_of_an_older_store_version_and_rolls_its_own(
    kubernetes, namespace, tmp_path
):
    def get(api, path):
        return kubernetes.client.get(f"/{api}/namespaces/{namespace}/{path}").raise_for_status().json()

    def deployments():
        return {each["metadata"]["name"]: each for each in get("apis/apps/v1", "deployments")["items"]}

    archive = subprocess.check_output([tool("git"), "archive", f"{RELEASE_1_1}:deploy/helm"], cwd=ROOT)
    subprocess.run(["tar", "-x"], input=archive, cwd=tmp_path, check=True)
    flags = IMAGE, "--kubeconfig", kubernetes.kubeconfig, "--namespace", namespace
    run("helm", "install", "skyjo", tmp_path / "skyjo", "--create-namespace", *flags)
    assert list(deployments()) == ["skyjo"]
    address = get("api/v1", "services/skyjo")["spec"]["clusterIP"]

    run("helm", "upgrade", "skyjo", CHART, *flags)
    assert list(deployments()) == [DEPLOYMENT]
    assert get("apis/autoscaling/v2", "horizontalpodautoscalers/skyjo")["spec"]["scaleTargetRef"]["name"] == DEPLOYMENT
    assert get("api/v1", "services/skyjo")["spec"]["clusterIP"] == address
    before = deployments()[DEPLOYMENT]
    assert before["spec"]["template"]["spec"]["containers"][0]["image"].endswith(f":{skyjo.__version__}")

    run("helm", "upgrade", "skyjo", CHART, "--set=image.tag=next", *flags)
    (after,) = deployments().values()
    assert after["metadata"]["uid"] == before["metadata"]["uid"]
    assert after["spec"]["template"]["spec"]["containers"][0]["image"].endswith(":next")
    assert after["spec"]["strategy"]["rollingUpdate"]["maxUnavailable"] == 0


def test_the_deployment_is_named_for_the_servers_store_version_and_selects_only_its_pods():
    ((name, deployment),) = ((name, each) for (kind, name), each in rendered().items() if kind == "Deployment")
    assert name == f"skyjo-store-{STORE_VERSION}"
    assert deployment["spec"]["selector"]["matchLabels"]["skyjo/store-version"] == str(STORE_VERSION)


def test_the_docs_name_the_deployment():
    assert set(re.findall(r"deployment/([\w-]+)", (ROOT / "docs/deploy.md").read_text())) == {DEPLOYMENT}


def test_everything_selects_the_pods_and_their_ports():
    objects = rendered("--set=monitoring.podMonitor=true")
    pod = pod_of(objects)
    ports = {port["name"]: port["containerPort"] for port in pod["spec"]["containers"][0]["ports"]}
    assert ports == {"grpc": Settings().grpc_port, "http": Settings().http_port}
    selectors = [
        objects[kind, "skyjo"]["spec"]["selector"]["matchLabels"] for kind in ("PodDisruptionBudget", "PodMonitor")
    ]
    for name in "skyjo", "skyjo-headless":
        service = objects["Service", name]["spec"]
        selectors.append(service["selector"])
        assert all(ports[port["targetPort"]] == port["port"] for port in service["ports"])
    assert all(selector and selector.items() <= pod["metadata"]["labels"].items() for selector in selectors)
    assert objects["HorizontalPodAutoscaler", "skyjo"]["spec"]["scaleTargetRef"]["name"] == DEPLOYMENT


def test_the_number_of_replicas_is_either_the_autoscalers_or_the_charts():
    assert "replicas" not in rendered()["Deployment", DEPLOYMENT]["spec"]
    fixed = rendered(EVERY_OPTION)
    assert fixed["Deployment", DEPLOYMENT]["spec"]["replicas"] == 3
    assert ("HorizontalPodAutoscaler", "skyjo") not in fixed


def test_a_pod_has_time_to_pause_and_then_to_drain():
    pod = pod_of(rendered("--set=preStopSeconds=40"))["spec"]
    assert pod["containers"][0]["lifecycle"]["preStop"]["exec"]["command"] == ["sleep", "40"]
    assert pod["terminationGracePeriodSeconds"] > 40 + 10


def test_a_pod_that_hangs_is_killed_while_its_players_clocks_stand_still():
    probe = pod_of(rendered())["spec"]["containers"][0]["livenessProbe"]
    to_notice = probe["periodSeconds"] + probe["failureThreshold"] * max(
        probe["periodSeconds"], probe["timeoutSeconds"]
    )
    to_kill = probe["terminationGracePeriodSeconds"] + 2  # The kubelet always leaves 2 s after the preStop hook.
    to_reconnect = 4  # for the Service to drop the pod, and for a client's longest pause
    assert (to_notice + to_kill + to_reconnect) * 1000 < HANDOVER + GRACE


def test_kubernetes_adds_no_variable_that_looks_like_a_setting():
    assert pod_of(rendered())["spec"]["enableServiceLinks"] is False


def test_the_image_is_this_release():
    assert pod_of(rendered())["spec"]["containers"][0]["image"] == f"registry.example.com/skyjo:{skyjo.__version__}"


@pytest.mark.parametrize("flags", [[], [EVERY_OPTION]], ids=["defaults", "every option"])
def test_a_server_with_the_pods_environment_answers_its_probes(running, redis_server, namespace, tmp_path, flags):
    (container,) = pod_of(rendered(*flags))["spec"]["containers"]
    secret = {"store": redis_server.url, "api-keys": API_KEY}
    if flags:
        receiver = running(Receiver())
        secret |= {"read-keys": f"{API_KEY}-to-read", "webhook-url": receiver.url, "webhook-secrets": receiver.secret}
    certificate = trustme.CA().issue_cert("skyjo.example.com")
    certificate.cert_chain_pems[0].write_to_path(tmp_path / "tls.crt")
    certificate.private_key_pem.write_to_path(tmp_path / "tls.key")
    mounts = {mount["name"]: mount["mountPath"] for mount in container["volumeMounts"]}
    replica = Replica(api_keys=None, namespace=namespace)
    for variable in container["env"]:
        value = variable["value"] if "value" in variable else secret.pop(variable["valueFrom"]["secretKeyRef"]["key"])
        replica.env[variable["name"]] = value.replace(mounts["tls"], str(tmp_path)) if "tls" in mounts else value
    assert not secret
    running(replica)
    metrics = httpx.get(f"{replica.http}/metrics", verify=False, trust_env=False).text
    assert ("skyjo_webhook_lag_seconds{" in metrics) == bool(flags)
    for kind in "startup", "liveness", "readiness":
        probe = container[f"{kind}Probe"]["httpGet"]
        url = re.sub(r"^https?", probe["scheme"].lower(), replica.http) + probe["path"]
        assert (probe["port"], httpx.get(url, verify=False, trust_env=False).status_code) == ("http", 200)


def test_the_chart_can_carry_the_alert_rules():
    rule = rendered(f"--set-file=monitoring.rules={ALERTS}")["PrometheusRule", "skyjo"]
    assert rule["spec"] == yaml.safe_load(ALERTS.read_text())


@pytest.mark.parametrize(
    ("value", "named"),
    [
        ("image.repository=", "image.repository"),
        ("env.SKYJO_API_KEYS=in-plain-sight", "env.SKYJO_API_KEYS"),
        ("env.SKYJO_READ_KEYS=in-plain-sight", "env.SKYJO_READ_KEYS"),
        ("env.SKYJO_WEBHOOK_SECRETS=in-plain-sight", "env.SKYJO_WEBHOOK_SECRETS"),
        ("webhooks=yes", "webhooks"),
        ("env.SKYJO_HTTP_PORT=80", "env.SKYJO_HTTP_PORT"),
        ("minReplicas=11", "autoscaling.maxReplicas"),
        ("replicaCount=3", "replicaCount"),
        ("preStopSeconds=soon", "preStopSeconds"),
    ],
)
def test_a_bad_value_is_refused_by_name(value, named):
    done = attempt("helm", "template", CHART, IMAGE, "--set", value)
    assert done.returncode != 0
    assert named in done.stderr
