"""A game on a server, over the HTTP API, which is the address that a link gives."""

import itertools
import json
import random
import secrets
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager
from http.client import HTTPConnection, HTTPException, HTTPResponse, HTTPSConnection
from typing import TypeVar

from google.protobuf.json_format import MessageToJson, Parse, ParseError
from google.protobuf.message import Message

from skyjo.tools.sse import EventReader
from skyjo.tools.terminal.invitation import Invitation
from skyjo.tools.terminal.source import Interruption, Refused
from skyjo.v1 import game_service_pb2 as api
from skyjo.v1.game_pb2 import Move

M = TypeVar("M", bound=Message)

CALL_SECONDS = 10
SILENCE_SECONDS = 40  # a stream has a heartbeat every 15 s
_WORTH_RETRYING = (408, 429, 502, 503, 504)


class _OutOfReach(Exception):
    def __init__(self, cause: str, retry_after: float = 0) -> None:
        super().__init__(cause)
        self.retry_after = retry_after


class RemoteGame:
    """Once it has seen the game, it tries for as long as it takes. Until then, a wrong address is likelier."""

    def __init__(self, invitation: Invitation, api_key: str = "") -> None:
        self._server = invitation.server
        self._path = f"{self._server.path.rstrip('/')}/v1/games/{invitation.game_id}"
        credential = invitation.token.text if invitation.token else api_key
        self._headers = {"authorization": f"Bearer {credential}"} if credential else {}
        self._has_seen_the_game = False

    def follow(self) -> Iterator[api.WatchGameResponse | Interruption]:
        version, failures = None, 0
        while True:
            try:
                for message in self._stream(version):
                    self._has_seen_the_game = True
                    version, failures = message.game.version or message.events[-1].version, 0
                    yield message
                    if message.game.HasField("outcome"):
                        return
                raise _OutOfReach("The server closed the connection.")
            except _OutOfReach as error:
                if not self._has_seen_the_game:
                    raise Refused(f"Cannot reach a game at {self._address}. {error}") from None
                yield Interruption(str(error))
                _pause(failures, error)
                failures += 1
            except Refused as refusal:
                if refusal.reason != "VERSION_AHEAD" or version is None:
                    raise
                yield Interruption("The server lost the last moves, and goes on from before them.")
                version = None

    def play(self, move: Move, seen_version: int) -> int:
        # With the id, a move that is sent twice is made once.
        request = api.MakeMoveRequest(move=move, seen_version=seen_version, request_id=secrets.token_hex(16))
        answer = self._call("/moves", request, api.MakeMoveResponse())
        return answer.events[0].version

    def hint(self) -> Move:
        return self._call(":suggestMove", None, api.SuggestMoveResponse()).move

    def leave(self) -> None:
        self._call(":leave", api.LeaveGameRequest(), api.LeaveGameResponse())

    @property
    def _address(self) -> str:
        return f"{self._server.scheme}://{self._server.netloc}"

    def _call(self, route: str, request: Message | None, answer: M) -> M:
        for failures in itertools.count():
            try:
                with self._exchange(route, request, CALL_SECONDS) as response:
                    Parse(response.read(), answer, ignore_unknown_fields=True)
                    break
            except _OutOfReach as error:
                _pause(failures, error)
        return answer

    def _stream(self, after_version: int | None) -> Iterator[api.WatchGameResponse]:
        query = "" if after_version is None else f"?afterVersion={after_version}"
        with self._exchange(f":watch{query}", None, SILENCE_SECONDS) as response:
            if not response.getheader("content-type", "").startswith("text/event-stream"):
                raise _OutOfReach("It does not answer as a Skyjo server does.")
            reader = EventReader()
            for line in response:  # by line, so that no event waits for a buffer to fill
                for event in reader.feed(line):
                    if event.type == b"status":
                        raise _failure(500, event.data)
                    if event.type == b"message":
                        yield Parse(event.data, api.WatchGameResponse(), ignore_unknown_fields=True)

    @contextmanager
    def _exchange(self, route: str, request: Message | None, seconds: float) -> Iterator[HTTPResponse]:
        kind = HTTPSConnection if self._server.scheme == "https" else HTTPConnection
        verb, body = ("GET", None) if request is None else ("POST", MessageToJson(request))
        try:
            with closing(kind(self._server.netloc, timeout=seconds)) as connection:
                connection.request(verb, self._path + route, body, self._headers)
                with connection.getresponse() as response:
                    if response.status != 200:
                        raise _failure(response.status, response.read(2**16))
                    yield response
        except OSError as error:
            raise _OutOfReach(
                "No answer in time." if isinstance(error, TimeoutError) else f"{error.strerror or error}."
            ) from None
        except (HTTPException, ParseError, UnicodeDecodeError):
            raise _OutOfReach("The answer was cut short, or this is not the server's HTTP port.") from None


def _failure(status: int, body: bytes) -> Refused | _OutOfReach:
    try:
        error = json.loads(body)["error"]
        details = {name: value for detail in error["details"] for name, value in detail.items()}
        if error["code"] in _WORTH_RETRYING:
            return _OutOfReach(error["message"], float(details.get("retryDelay", "0s").removesuffix("s")))
        return Refused(str(error["message"]), details["reason"])
    except (ValueError, LookupError, TypeError, AttributeError):
        # Not the server's own answer: a proxy's, while there is no replica behind it.
        return _OutOfReach(f"It answers with HTTP {status}, and not as a Skyjo server does.")


def _pause(failures: int, error: _OutOfReach) -> None:
    time.sleep(max(error.retry_after, random.uniform(0.05, 0.1) * 2 ** min(failures, 5)))
