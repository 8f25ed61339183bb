"""A real Kubernetes API server on loopback. It checks and stores objects, but has no node to run a pod on."""

import json
import secrets

import httpx
import trustme

from tests.deploy.programs import program
from tests.support.processes import Process, free_port


class Etcd(Process):
    def __init__(self):
        self.url, peer = (f"http://127.0.0.1:{free_port()}" for _ in range(2))
        flags = {
            "listen-client-urls": self.url,
            "advertise-client-urls": self.url,
            "listen-peer-urls": peer,
            "initial-advertise-peer-urls": peer,
            "initial-cluster": f"default={peer}",
        }
        super().__init__([program("etcd"), *(f"--{name}={value}" for name, value in flags.items())])

    def is_ready(self):
        return "ready to serve client requests" in self.output


class ApiServer(Process):
    def __init__(self, etcd):
        port, token = free_port(), secrets.token_hex()
        flags = {
            "etcd-servers": etcd.url,
            "bind-address": "127.0.0.1",
            "advertise-address": "127.0.0.1",
            "secure-port": port,
            "endpoint-reconciler-type": "none",
            "service-cluster-ip-range": "10.0.0.0/24",
            "cert-dir": ".",
            "token-auth-file": "tokens.csv",
            "service-account-issuer": "test",
            "service-account-key-file": "key.pem",
            "service-account-signing-key-file": "key.pem",
            "disable-admission-plugins": "ServiceAccount",
        }
        super().__init__([program("kube-apiserver"), *(f"--{name}={value}" for name, value in flags.items())])
        url = f"https://127.0.0.1:{port}"
        headers = {"authorization": f"Bearer {token}"}
        self.client = httpx.Client(base_url=url, headers=headers, verify=False, trust_env=False, timeout=30)
        trustme.CA().private_key_pem.write_to_path(self.folder / "key.pem")
        (self.folder / "tokens.csv").write_text(f"{token},test,test,system:masters\n")
        self.kubeconfig = self.folder / "kubeconfig"
        config = {
            "current-context": "test",
            "contexts": [{"name": "test", "context": {"cluster": "test", "user": "test"}}],
            "clusters": [{"name": "test", "cluster": {"server": url, "insecure-skip-tls-verify": True}}],
            "users": [{"name": "test", "user": {"token": token}}],
        }
        self.kubeconfig.touch(0o600)
        self.kubeconfig.write_text(json.dumps(config))

    def is_ready(self):
        try:
            return self.client.get("/readyz").is_success
        except httpx.TransportError:
            return False
