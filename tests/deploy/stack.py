"""What compose.yaml starts, as processes on loopback. A name server stands in for Docker's."""

import json
import re
import socket
import socketserver
import struct
import threading
from collections import Counter
from contextlib import ExitStack, contextmanager

import httpx
from prometheus_client.parser import text_string_to_metric_families

from tests.deploy.programs import DEPLOY, attempt, program
from tests.support.processes import API_KEY, Process, Replica, environment, free_port
from tests.support.waiting import WAIT_SECONDS


def compose(**variables):
    arguments = "--env-file", "/dev/null", "--file", DEPLOY / "compose.yaml", "config", "--format", "json"
    return attempt("docker-compose", *arguments, env=environment(**variables))


def services(**variables):
    done = compose(SKYJO_API_KEYS=API_KEY, **variables)
    assert (done.returncode, done.stderr) == (0, "")
    return json.loads(done.stdout)["services"]


def samples(replica):
    text = httpx.get(f"{replica.http}/metrics", trust_env=False, verify=False, timeout=WAIT_SECONDS).text
    return [sample for family in text_string_to_metric_families(text) for sample in family.samples]


def counted(replica, metric, **labels):
    return sum(each.value for each in samples(replica) if each.name == metric and labels.items() <= each.labels.items())


@contextmanager
def behind_proxy(described, store):
    """Yields the replicas of these services, with their environment, and the proxy with its configuration."""
    replicas = [service for service in described.values() if "build" in service]
    (alias,) = {alias for replica in replicas for alias in replica["networks"]["front"]["aliases"]}
    addresses = [f"127.0.0.{2 + number}" for number in range(len(replicas))]
    ports = {"grpc_port": free_port(), "http_port": free_port()}
    with ExitStack() as stack:
        processes = []
        for service, address in zip(replicas, addresses, strict=True):
            replica = Replica(host=address, **ports)
            replica.env |= service["environment"] | {"SKYJO_STORE": store}
            processes.append(stack.enter_context(replica))
        yield processes, stack.enter_context(Proxy(stack.enter_context(NameServer(alias, addresses)), *ports.values()))


class NameServer(socketserver.UDPServer):
    """Knows the IPv4 addresses of one name."""

    def __init__(self, name, addresses):
        super().__init__(("127.0.0.1", 0), None)
        self.addresses = addresses
        self._question = bytes([len(name)]) + name.encode() + struct.pack("!BHH", 0, 1, 1)

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=[0.02]).start()
        return self

    def __exit__(self, *_):
        self.shutdown()
        self.server_close()

    def finish_request(self, request, client):
        query, udp = request
        question = query[12 : query.index(0, 12) + 5]
        addresses = self.addresses if question == self._question else []
        header = query[:2] + struct.pack("!5H", 0x8180, 1, len(addresses), 0, 0)
        records = (struct.pack("!3HIH", 0xC00C, 1, 1, 600, 4) + socket.inet_aton(address) for address in addresses)
        udp.sendto(header + question + b"".join(records), client)


class Proxy(Process):
    def __init__(self, name_server, replica_grpc_port, replica_http_port):
        self.grpc, http = f"127.0.0.1:{free_port()}", f"127.0.0.1:{free_port()}"
        self.http = f"http://{http}"
        self._name_server = name_server
        variables = environment(
            GRPC_BIND=self.grpc,
            HTTP_BIND=http,
            NAMESERVER="{}:{}".format(*name_server.server_address),
            REPLICA_GRPC_PORT=replica_grpc_port,
            REPLICA_HTTP_PORT=replica_http_port,
        )
        super().__init__([program("haproxy"), "-db", "-f", DEPLOY / "haproxy.cfg"], variables)

    def is_ready(self):
        return self.replicas_in_use() == len(self._name_server.addresses)

    def replicas_in_use(self):
        """By its log, the number of replicas to which it sends every kind of call. None if the kinds differ."""
        states = dict(re.findall(r"(?m)^Server (\S+) .*?is (UP|DOWN)", self.output[self._earlier_output :]))
        in_use = Counter(name.partition("/")[0] for name, state in states.items() if state == "UP")
        counts = {in_use[backend] for backend in ("grpc", "http", "grpc-sessions", "http-sessions")}
        return counts.pop() if len(counts) == 1 else None
