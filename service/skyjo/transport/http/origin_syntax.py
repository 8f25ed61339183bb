"""Origins and `Host` headers, read so that two spellings of one are equal."""

import re
import unicodedata
from contextlib import suppress
from ipaddress import IPv6Address
from typing import NamedTuple

_ORIGIN = re.compile(r"([a-z][a-z0-9+.-]*)://((?:\*\.)?[a-z0-9._-]+|\[[0-9a-f:.]+\])(?::0*([0-9]+)|:)?", re.A | re.I)
_LONGEST = 400  # a name has up to 253 characters
_DEFAULT_PORTS = {"http": "80", "https": "443"}


class Origin(NamedTuple):
    scheme: str
    host: str  # with no closing dot. In a setting, it may start with "*."
    port: str  # empty for the scheme's default

    def __str__(self) -> str:
        return f"{self.scheme}://{self.host}{self.port and ':'}{self.port}"

    def covers(self, other: "Origin") -> bool:
        if not self.host.startswith("*."):
            return self == other
        is_subdomain = other.host.endswith(self.host[1:]) and all(other.host.split("."))
        return is_subdomain and (self.scheme, self.port) == (other.scheme, other.port)


def read_origin(text: str) -> Origin | None:
    """None for what no browser sends as a page's origin, and for the opaque origin, "null"."""
    return None if "*" in text else _read(text)


def read_listed_origin(text: str) -> Origin:
    """As an operator writes it: also with a closing slash, a wildcard, or a name in any script."""
    scheme, separator, rest = text.removesuffix("/").partition("://")
    origin = _read(scheme + separator + re.sub(r"[^.:]+", lambda label: _to_ascii(label[0]), _folded(rest)))
    if origin is None or re.fullmatch(r"|\*|\*.*\.[0-9]+", origin.host):  # no name, or the subdomains of an address
        raise ValueError(
            f"{text!r} is not an origin. Name each one, such as https://play.example.com,"
            " or every subdomain of a name, as https://*.example.com."
        )
    return origin


def _read(text: str) -> Origin | None:
    if len(text) > _LONGEST or not (parts := _ORIGIN.fullmatch(text)):
        return None
    scheme, host, port = parts[1].lower(), parts[2].lower().removesuffix("."), parts[3] or ""
    if host.startswith("["):
        with suppress(ValueError):
            host = f"[{IPv6Address(host[1:-1])}]"
    return Origin(scheme, host, "" if port == _DEFAULT_PORTS.get(scheme) else port)


def _folded(name: str) -> str:
    # Letter by letter, because `lower` gives a sigma at the end of a word another form than browsers do.
    return "".join(map(str.lower, unicodedata.normalize("NFKC", name))).replace("\N{IDEOGRAPHIC FULL STOP}", ".")


def _to_ascii(label: str) -> str:
    """Not by Python's "idna" codec, which turns faß.example into fass.example. To a browser that is another site."""
    return label if label.isascii() else f"xn--{label.encode('punycode').decode()}"
