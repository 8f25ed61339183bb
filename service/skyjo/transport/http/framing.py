"""Cuts a connection's bytes into requests, within the size limits.

aiohttp's parser does not tell where a request begins, bounds neither a whole head nor a chunk's extensions, and does
not fail a body whose chunks are malformed. It still has the last word on whether a head is valid.
"""

import re
from collections.abc import Generator, Iterator
from typing import NamedTuple, TypeVar

from skyjo.engine import Invalid
from skyjo.model.refusals import Reason, Refusal, as_refusal
from skyjo.transport.limits import MAX_REQUEST_BYTES, too_large

T = TypeVar("T")
Reading = Generator[None, None, T]  # yields while it waits for more bytes

MAX_HEAD_BYTES = 32 * 1024
MAX_HEADERS = 100

_REQUEST_LINE_SO_FAR = re.compile(rb"[A-Z_-]*(?:\Z| [^\n]*(?:\Z|\r\n))")
_SCHEME_AND_HOST = re.compile(rb"([A-Z_-]+ +)[A-Za-z]+://(?:[^/?#@ ]*@)?([^/?# ]+)/?")
_END_OF_HEAD = re.compile(rb"\n\r?\n")
_WRONG_PROTOCOLS = {
    b"PRI * HTTP/2": "is HTTP/2, and this port speaks HTTP/1.1. gRPC has a port of its own.",
    b"\x16\x03": "is TLS, and this port speaks plain HTTP. Use http://.",
    b"CONNECT ": "is meant for a proxy, and this server is none.",
}
_SINGLE_HEADERS = b"authorization", b"host", b"origin", b"last-event-id"
_NORMALIZED_HEADERS = b"host:", b"content-type:", b"user-agent:"


class Head(NamedTuple):
    content: bytes


class Body(NamedTuple):
    content: bytes
    framed: bytes  # as the head announced it, for aiohttp's parser


class _Syntax(NamedTuple):
    whole: re.Pattern[bytes]
    start: re.Pattern[bytes]  # whatever more bytes could still make whole
    fault: str


_CHUNK_SIZE = _Syntax(
    re.compile(rb"[0-9A-Fa-f]+(;[^\r\n]*)?\r\n"),
    re.compile(rb"[0-9A-Fa-f]*(;[^\r\n]*)?\r?"),
    "a chunk size is missing, or is not hexadecimal",
)
_CHUNK_END = _Syntax(re.compile(rb"\r\n"), re.compile(rb"\r?"), "a chunk is longer than its chunk size says")
_TRAILERS = _Syntax(
    re.compile(rb"([^\s:]+:[^\r\n]*\r\n){0,%d}\r\n" % MAX_HEADERS),
    re.compile(rb"([^\s:]+:[^\r\n]*\r\n){0,%d}[^\r\n]*\r?" % MAX_HEADERS),
    "the last chunk must be followed by an empty line",
)


def read_requests(unread: bytearray) -> Iterator[Head | Body | None]:
    """Takes each request out of `unread`, as a head and then a body. Yields None until more bytes are added.

    Raises a `Refusal` for a request that is malformed or too large.
    """
    while True:
        head = yield from _read_head(unread)
        head, headers = _check_head(head)
        yield Head(head)
        if b"transfer-encoding" in headers:
            body = yield from _read_chunks(unread)
            yield Body(body, b"%x\r\n%b\r\n0\r\n\r\n" % (len(body), body) if body else b"0\r\n\r\n")
        else:
            body = yield from _read_exactly(unread, _body_length(headers.get(b"content-length", b"")))
            yield Body(body, body)


def bad_request(message: str) -> Refusal:
    return as_refusal(Invalid("request", message))


def bad_url() -> Refusal:
    return bad_request("has a URL that is not valid. Percent-encode spaces and whatever is not ASCII.")


def _read_head(unread: bytearray) -> Reading[bytes]:
    while True:
        if unread.startswith((b"\r", b"\n")):  # some clients send a line end after a body
            unread[:] = unread.lstrip(b"\r\n")
        if unread:
            _check_protocol(unread)
            if end := _END_OF_HEAD.search(unread, 0, MAX_HEAD_BYTES):
                return _take(unread, end.end())
            if len(unread) >= MAX_HEAD_BYTES or unread.count(b"\n") > 1 + MAX_HEADERS:
                raise _head_too_large()
        yield


def _check_protocol(start: bytearray) -> None:
    """Answers another protocol at once, since it may never send the empty line that ends a head."""
    for prefix, message in _WRONG_PROTOCOLS.items():
        if start.startswith(prefix):
            raise bad_request(message)
    if not _REQUEST_LINE_SO_FAR.match(start):
        raise bad_request("is not valid HTTP/1.1: it must start with a line such as GET /docs HTTP/1.1, and CRLF.")


def _check_head(head: bytes) -> tuple[bytes, dict[bytes, bytes]]:
    """The head for aiohttp, and its headers by lower-case name."""
    if not head.count(b"\r") == head.count(b"\n") == head.count(b"\r\n"):
        raise bad_request("is not valid HTTP/1.1: each line must end in CRLF.")
    request_line, *lines = head[:-4].split(b"\r\n")
    if len(lines) > MAX_HEADERS:
        raise _head_too_large()
    if not request_line.isascii():
        raise bad_url()
    absolute = _SCHEME_AND_HOST.match(request_line)
    pairs = [(name.lower(), value.strip()) for name, _, value in (line.partition(b":") for line in lines)]
    headers = dict(pairs)
    if headers.get(b"transfer-encoding") == b"":  # aiohttp would ignore it, and a proxy might not
        raise bad_request("is not valid HTTP/1.1: its Transfer-Encoding is empty.")
    if b"transfer-encoding" in headers and request_line.endswith(b" HTTP/1.0"):
        # A proxy of that version knows no chunks, so it may not agree on where the next request begins.
        lines = [*(line for line in lines if not line.lower().startswith(b"connection:")), b"connection: close"]
    elif absolute is None and len(headers) == len(pairs) and b"host" in headers:
        return head, headers
    for name in _SINGLE_HEADERS:  # a proxy may have judged the request by one of two, and we would take the other
        if len({value for other, value in pairs if other == name}) > 1:
            raise as_refusal(Invalid(name.decode(), "is sent twice, with different values. Send this header once."))
    if absolute:  # a proxy's form of URL. Its host takes the place of Host, and aiohttp might fail to decode it
        request_line, headers[b"host"] = b"%b/%b" % (absolute[1], request_line[absolute.end() :]), absolute[2]
    # Scripts leave Host out, or repeat Content-Type or User-Agent, and aiohttp refuses that. We read only Host.
    lines = [line for line in lines if not line.lower().startswith(_NORMALIZED_HEADERS)]
    return b"\r\n".join([request_line, b"host: " + headers.get(b"host", b""), *lines, b"\r\n"]), headers


def _body_length(declared: bytes) -> int:
    """0 for a length that is no number: aiohttp refuses that head."""
    digits = declared.lstrip(b"0") if declared.isdigit() else b""
    if len(digits) > len(str(MAX_REQUEST_BYTES)) or int(digits or 0) > MAX_REQUEST_BYTES:
        raise too_large()
    return int(digits or 0)


def _read_chunks(unread: bytearray) -> Reading[bytes]:
    body = bytearray()
    while size := int((yield from _read_lines(unread, _CHUNK_SIZE)).partition(b";")[0], 16):
        if len(body) + size > MAX_REQUEST_BYTES:
            raise too_large()
        body += yield from _read_exactly(unread, size)
        yield from _read_lines(unread, _CHUNK_END)
    yield from _read_lines(unread, _TRAILERS)
    return bytes(body)


def _read_lines(unread: bytearray, syntax: _Syntax) -> Reading[bytes]:
    while not (whole := syntax.whole.match(unread, 0, MAX_HEAD_BYTES)):
        if not syntax.start.fullmatch(unread, 0, MAX_HEAD_BYTES):
            raise bad_request(f"is not valid HTTP/1.1: {syntax.fault}.")
        if len(unread) >= MAX_HEAD_BYTES:
            raise _head_too_large()
        yield
    return _take(unread, whole.end())


def _read_exactly(unread: bytearray, length: int) -> Reading[bytes]:
    while len(unread) < length:
        yield
    return _take(unread, length)


def _take(unread: bytearray, length: int) -> bytes:
    taken = bytes(unread[:length])
    del unread[:length]
    return taken


def _head_too_large() -> Refusal:
    message = f"A request may have up to {MAX_HEADERS} headers, of up to {MAX_HEAD_BYTES} bytes with its URL."
    return Refusal(Reason.REQUEST_TOO_LARGE, message)
