import asyncio
import re
from contextlib import ExitStack
from types import SimpleNamespace

import httpx
import pytest

from skyjo.settings import Settings
from skyjo.v1.game_pb2 import PHASE_FINISHED
from tests.deploy.playing import deal, play
from tests.deploy.programs import DEPLOY, ROOT
from tests.deploy.stack import NameServer, Proxy, compose, samples, services
from tests.support.api import GrpcApi, HttpApi, Refused, refused, server_sent_events
from tests.support.processes import RedisServer, Replica, free_port
from tests.support.waiting import WAIT_SECONDS, eventually, wait_until

both_transports = pytest.mark.parametrize("transport", [GrpcApi, HttpApi])


@pytest.fixture(scope="module")
def started():
    """Redis with the Compose file's flags, the replicas with its environment, and the proxy with its configuration."""
    described = services()
    replicas = [service for service in described.values() if "build" in service]
    (alias,) = {alias for replica in replicas for alias in replica["networks"]["front"]["aliases"]}
    addresses = [f"127.0.0.{2 + number}" for number in range(len(replicas))]
    ports = {"grpc_port": free_port(), "http_port": free_port()}
    with ExitStack() as stack:
        redis = stack.enter_context(RedisServer(*described["redis"]["command"][1:]))
        processes = []
        for service, address in zip(replicas, addresses, strict=True):
            replica = Replica(host=address, **ports)
            replica.env |= service["environment"] | {"SKYJO_STORE": redis.url}
            processes.append(stack.enter_context(replica))
        proxy = stack.enter_context(Proxy(stack.enter_context(NameServer(alias, addresses)), *ports.values()))
        yield SimpleNamespace(redis=redis, replicas=processes, proxy=proxy)


@pytest.fixture
def stack(started):
    """Whole again, whatever an earlier test stopped."""
    for process in started.redis, *started.replicas:
        if process.popen.poll() is not None:
            process.start()
    wait_until(started.proxy.is_ready)
    for replica in started.replicas:
        wait_until(lambda replica=replica: httpx.get(f"{replica.http}/readyz", trust_env=False).is_success)
    return started


def counted(replica, metric, **labels):
    return sum(each.value for each in samples(replica) if each.name == metric and labels.items() <= each.labels.items())


def test_compose_asks_for_a_key():
    done = compose()
    assert done.returncode != 0
    assert "SKYJO_API_KEYS" in done.stderr


def test_only_the_proxy_is_published_and_only_on_loopback():
    published = {
        (name, port["host_ip"], port["target"])
        for name, service in services().items()
        for port in service.get("ports", [])
    }
    assert published == {("proxy", "127.0.0.1", Settings().grpc_port), ("proxy", "127.0.0.1", Settings().http_port)}


def test_the_proxy_defaults_to_the_ports_of_the_server():
    defaults = set(re.findall(r"\$\{\w*(GRPC|HTTP)\w*-:?(\d+)\}", (DEPLOY / "haproxy.cfg").read_text()))
    assert defaults == {("GRPC", str(Settings().grpc_port)), ("HTTP", str(Settings().http_port))}


def test_the_services_name_the_files_and_the_hosts_that_are_tested():
    described = services()
    assert [volume["source"] for volume in described["proxy"]["volumes"]] == [str(DEPLOY / "haproxy.cfg")]
    assert [(volume["type"], volume["target"]) for volume in described["redis"]["volumes"]] == [("volume", "/data")]
    for replica in described["skyjo-1"], described["skyjo-2"]:
        assert replica["build"] == {"context": str(ROOT), "dockerfile": "deploy/Dockerfile"}
        assert replica["environment"]["SKYJO_STORE"] == "redis://redis:6379"
        assert replica["networks"].keys() == described["redis"]["networks"].keys() | described["proxy"]["networks"]


@both_transports
async def test_the_calls_of_one_connection_reach_both_replicas(stack, transport):
    def calls():
        return [counted(replica, "skyjo_calls_total", method="ListGames") for replica in stack.replicas]

    before = calls()
    async with transport(stack.proxy) as api:
        for _ in range(20):
            await api.ListGames()
    assert all(now - then >= 5 for now, then in zip(calls(), before, strict=True))


@both_transports
async def test_a_refusal_keeps_its_reason(stack, transport):
    async with transport(stack.proxy) as api:
        with refused("GAME_NOT_FOUND"):
            await api.GetGame(game_id="none")


async def test_streams_stay_open_while_a_player_thinks(stack):
    async with GrpcApi(stack.proxy) as grpc, HttpApi(stack.proxy) as http:
        created = await deal(grpc)
        path = f"/v1/games/{created.game.game_id}:watch?access_token={created.spectator_token}"
        async with grpc.WatchGame(game_id=created.game.game_id) as messages, http.client.stream("GET", path) as answer:
            events = server_sent_events(answer)
            await anext(messages)
            while "" not in await anext(events):  # the heartbeat, after 15 s
                pass
            await play(grpc, created, moves=1)
            assert (await anext(messages)).game.version == 2
            assert (await anext(events))["id"] == "2"


@both_transports
@pytest.mark.parametrize("stop", ["terminate", "kill"])
async def test_play_goes_on_when_a_replica_stops_and_a_stream_resumes_with_no_gap(stack, transport, stop):
    await eventually(lambda: not any(counted(replica, "skyjo_streams") for replica in stack.replicas))
    async with transport(stack.proxy) as api:
        created = await deal(api)
        game_id, seen = created.game.game_id, []

        async def watch():
            async with api.WatchGame(game_id=game_id, after_version=seen[-1].version if seen else 0) as messages:
                async for message in messages:
                    seen.extend(message.events)

        watching = asyncio.create_task(watch())
        await play(api, created, moves=10)
        await eventually(lambda: seen and seen[-1].version == 11)
        (watched,) = (replica for replica in stack.replicas if counted(replica, "skyjo_streams"))
        await asyncio.to_thread(getattr(watched, stop))
        with pytest.raises(Refused):
            await watching

        watching = asyncio.create_task(watch())
        assert (await play(api, created)).phase == PHASE_FINISHED
        await asyncio.wait_for(watching, WAIT_SECONDS)
        assert seen == list((await api.ListEvents(game_id=game_id)).events)
    wait_until(lambda: stack.proxy.replicas_in_use() == 1)


async def test_a_frozen_replica_gets_no_calls(stack):
    stack.replicas[0].freeze()
    try:
        wait_until(lambda: stack.proxy.replicas_in_use() == 1)
        for transport in GrpcApi, HttpApi:
            async with transport(stack.proxy) as api:
                assert (await play(api, await deal(api), moves=4)).version == 5
    finally:
        stack.replicas[0].thaw()


async def test_games_outlive_redis_and_callers_are_told_while_it_is_away(stack):
    async with GrpcApi(stack.proxy) as api:
        created = await deal(api)
        await play(api, created, moves=10)
        stack.redis.kill()
        with refused("STORE_UNAVAILABLE"):
            await api.GetGame(game_id=created.game.game_id)
        stack.redis.start()
        for replica in stack.replicas:
            wait_until(lambda replica=replica: httpx.get(f"{replica.http}/readyz", trust_env=False).is_success)
        assert (await api.GetGame(game_id=created.game.game_id)).game.version == 11
    assert stack.redis.client().info()["maxmemory_policy"] == "noeviction"


@pytest.mark.parametrize(("origin", "status"), [("https://play.example.com", 200), ("https://example.org", 403)])
def test_the_server_sees_the_host_that_the_browser_named(stack, origin, status):
    headers = {"host": "play.example.com", "origin": origin}
    assert httpx.get(f"{stack.proxy.http}/healthz", headers=headers, trust_env=False).status_code == status


@pytest.mark.parametrize("path", ["/metrics", "/metrics?name=x", "/%6detrics"])
def test_metrics_stay_behind_the_proxy(stack, path):
    assert httpx.get(stack.replicas[0].http + path, trust_env=False).status_code == 200
    assert httpx.get(stack.proxy.http + path, trust_env=False).status_code == 404


def test_the_proxy_logs_no_query(stack):
    httpx.get(f"{stack.proxy.http}/metrics/logged?access_token=private", trust_env=False)
    wait_until(lambda: "/metrics/logged" in stack.proxy.output)
    assert "private" not in stack.proxy.output
