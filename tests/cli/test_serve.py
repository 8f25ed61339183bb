import json
import os
import socket
import subprocess
import sys
from unittest import mock

import click
import pytest

from scripts.tools import tool
from skyjo import __version__
from skyjo.cli._settings import read_settings
from skyjo.cli.serve import serve
from tests.support.api import GrpcApi, refused
from tests.support.games import seats
from tests.support.processes import API_KEY, Replica, environment, free_port
from tests.support.webhook_receiver import new_secret

URL, SECRET = "https://user:hunter2@localhost/skyjo", "whsec_" + "hunter2" * 4


def skyjo(*arguments, cwd=None, **variables):
    env = environment(**{"SKYJO_GRPC_PORT": 0, "SKYJO_HTTP_PORT": 0} | variables)
    command = [sys.executable, "-m", "skyjo", *arguments]
    return subprocess.run(command, cwd=cwd, env=env, capture_output=True, text=True, timeout=60)


def settings_from(**variables):
    with mock.patch.dict(os.environ, environment(**variables), clear=True):
        return read_settings(serve.make_context("serve", []).params)


def test_help_and_version():
    assert skyjo("--version").stdout == f"skyjo, version {__version__}\n"
    assert "serve" in skyjo("--help").stdout
    assert "SKYJO_GRPC_PORT" in skyjo("serve", "--help").stdout


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("SKYJO_STORE", "postgres://user:hunter2@localhost/db"),
        ("SKYJO_STORE", "redis://:hunter2@localhost:port"),
        ("SKYJO_STORE", "sqlite:///no/such/folder/skyjo.db"),
        ("SKYJO_NAMESPACE", "a{b}"),
        ("SKYJO_DURABILITY", "replica"),
        ("SKYJO_HOST", "0.0.0.0"),
        ("SKYJO_GRPC_PORT", "tcp://skyjo:50051"),
        ("SKYJO_API_KEYS", f"{API_KEY},hunter2"),
        ("SKYJO_API_KEYS", " , "),
        ("SKYJO_API_KEYS_FILE", "missing"),
        ("SKYJO_API_KEYS_FILE", "/dev/null"),
        ("SKYJO_NO_AUTH", "perhaps"),
        ("SKYJO_CORS_ORIGINS", "*"),
        ("SKYJO_IDLE_TTL", "30"),
        ("SKYJO_FINISHED_TTL", "0s"),
        ("SKYJO_TLS_CERT", "/dev/null"),
        ("SKYJO_WEBHOOK_URL", "http://user:hunter2@127.0.0.1/"),
    ],
)
def test_a_bad_setting_stops_the_start_and_is_named(tmp_path, name, value):
    ended = skyjo("serve", cwd=tmp_path, **{name: value})
    assert ended.returncode != 0
    assert name in ended.stderr
    assert "Traceback" not in ended.stderr
    assert "hunter2" not in ended.stderr


@pytest.mark.parametrize(
    ("url", "secrets", "said"),
    [
        (URL, "", "needs a secret to sign with, in SKYJO_WEBHOOK_SECRETS. Make one with: echo whsec_"),
        ("", SECRET, "SKYJO_WEBHOOK_SECRETS is set, but SKYJO_WEBHOOK_URL"),
        (URL, " , ", "SKYJO_WEBHOOK_SECRETS is set, but holds no secret"),
        *(
            (URL, f"{SECRET},{bad}", "SKYJO_WEBHOOK_SECRETS, line 1: secret number 2 must be whsec_")
            for bad in (SECRET[6:], "whsec_hunter2", f"{SECRET}-", f"{SECRET}a")
        ),
        *(
            (bad, SECRET, "SKYJO_WEBHOOK_URL (--webhook-url) must be an http:// or https:// URL")
            for bad in (
                "ftp://127.0.0.1/hunter2",
                "127.0.0.1/hunter2",
                "http:///hunter2",
                "http://user:hunter2/@127.0.0.1",
                "http://user:hunter2%E2%82%AC@127.0.0.1",
                "http://[::1/hunter2",
                "http://a..localhost/hunter2",
                "http://127.0.0.1/hunter2 b",
                "http://127.0.0.1/hunter2\nb",
            )
        ),
    ],
)
def test_bad_webhook_settings_are_named_and_never_quoted(url, secrets, said):
    with pytest.raises(click.UsageError) as caught:
        settings_from(SKYJO_WEBHOOK_URL=url, SKYJO_WEBHOOK_SECRETS=secrets)
    assert said in caught.value.message
    assert "hunter2" not in caught.value.message


def test_webhook_secrets_come_from_the_variable_and_from_a_file_and_are_not_printed(tmp_path):
    others = new_secret(), new_secret().rstrip("=")
    (tmp_path / "secrets").write_text("\n".join(others))
    variables = {"SKYJO_WEBHOOK_SECRETS": SECRET, "SKYJO_WEBHOOK_SECRETS_FILE": tmp_path / "secrets"}
    settings = settings_from(SKYJO_WEBHOOK_URL=f"{URL}\n", **variables)
    assert (settings.webhook_url, settings.webhook_secrets) == (URL, (SECRET, *others))
    assert "hunter2" not in repr(settings)


@pytest.fixture(scope="module")
def keyless():
    with Replica(api_keys=None) as replica:
        yield replica


@pytest.mark.parametrize("name", ["SKYJO_GRPC_PORT", "SKYJO_HTTP_PORT"])
def test_a_port_that_another_server_holds_is_an_error(keyless, tmp_path, name):
    ended = skyjo("serve", cwd=tmp_path, **{name: keyless.env[name]})
    assert ended.returncode == 1
    assert name in ended.stderr
    assert "in use" in ended.stderr


@pytest.mark.needs_programs
def test_the_command_that_it_prints_deals_a_game(keyless):
    command = next(line for line in keyless.output.splitlines() if "grpcurl" in line)
    answer = subprocess.check_output(command.replace("grpcurl", tool("grpcurl"), 1), shell=True)
    assert json.loads(answer)["seatTokens"].keys() == {"ana", "ben"}


@pytest.mark.needs_programs
@pytest.mark.parametrize("version", ["v1", "v1alpha"])
def test_reflection_and_health_need_no_credential(running, version):
    replica = running(Replica())

    def grpcurl(method, request):
        return json.loads(subprocess.check_output([tool("grpcurl"), "-plaintext", "-d", request, replica.grpc, method]))

    listed = grpcurl(f"grpc.reflection.{version}.ServerReflection/ServerReflectionInfo", '{"list_services": ""}')
    assert {"name": "skyjo.v1.GameService"} in listed["listServicesResponse"]["service"]
    assert grpcurl("grpc.health.v1.Health/Check", '{"service": "skyjo.v1.GameService"}') == {"status": "SERVING"}


async def test_without_a_key_a_wrong_credential_is_still_wrong(keyless):
    async with GrpcApi(keyless) as api:
        assert (await api.CreateGame(credential=None, players=seats("ana", "ben"))).game.version == 1
        with refused("BAD_CREDENTIAL"):
            await api.ListGames(credential=API_KEY)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
async def test_keys_come_from_the_variable_and_from_a_file_as_people_save_it(running, tmp_path, encoding):
    keys = ["first-key-in-the-file", "second-key-in-the-file"]
    (tmp_path / "keys").write_bytes(f"{keys[0]}\r\n{keys[1]}\r\n".encode(encoding))
    async with GrpcApi(running(Replica(api_keys_file=tmp_path / "keys"))) as api:
        for key in API_KEY, *keys:
            assert not (await api.ListGames(credential=key)).games


def test_a_flag_wins_over_its_variable_and_sigterm_exits_0(running):
    port = free_port()
    replica = running(Replica("--grpc-port", port))
    socket.create_connection(("127.0.0.1", port)).close()
    assert replica.grpc == f"127.0.0.1:{port}"
    assert replica.terminate() == 0
