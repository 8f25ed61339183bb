"""What an operator can set. `skyjo serve` reads these from flags and the environment."""

import ipaddress
from dataclasses import dataclass, field
from pathlib import Path

from skyjo.units import DAY


@dataclass(frozen=True)
class Settings:
    """Every setting, with its default. Limits hold for each process."""

    store: str = field(default="sqlite:///skyjo.db", repr=False)
    namespace: str = "skyjo"
    durability: str = "safe"
    host: str = "127.0.0.1"
    grpc_port: int = 50051
    http_port: int = 8080
    tls_cert: Path | None = None
    tls_key: Path | None = None
    api_keys: tuple[str, ...] = field(default=(), repr=False)
    read_keys: tuple[str, ...] = field(default=(), repr=False)
    no_auth: bool = False
    no_pages: bool = False
    cors_origins: tuple[str, ...] = ()
    webhook_url: str = field(default="", repr=False)
    webhook_secrets: tuple[str, ...] = field(default=(), repr=False)
    idle_ttl: int = 30 * DAY
    finished_ttl: int = 7 * DAY
    token_rate: int = 200
    token_burst: int = 1000
    failed_auth_rate: int = 100
    max_seat_streams: int = 8
    max_spectator_streams: int = 1000
    max_calls: int = 1000
    max_session_calls: int = 10_000
    log_level: str = "info"

    @property
    def has_keys(self) -> bool:
        """Whether any key is set. Every call then needs a credential."""
        return bool(self.api_keys or self.read_keys)


def is_loopback(host: str) -> bool:
    """Whether a name or an address can only mean this machine."""
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host.lower().removesuffix(".").rpartition(".")[2] == "localhost"


def address(host: str, port: int) -> str:
    """A host and a port as a URL has them."""
    return f"[{host}]:{port}" if ":" in host else f"{host}:{port}"
