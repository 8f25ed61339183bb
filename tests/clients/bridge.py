"""A client in another language behind the interface of the blocking Python one, so that all take the same tests.

A small program in that language, its bridge, gets commands in JSON and runs each at once, beside the others:

    {"id": 7, "target": 2, "method": "view", "values": [], "options": {"atVersion": 1}}

`target` is the number of a client, a seat or a watch that the bridge holds, or 0 for `connect`. A client and a seat
have their own methods, which the bridge finds by name. A watch has `next`, `cancel`, and `return` for leaving its loop.
A message is `{"type": "skyjo.v1.Move", "bytes": <base64>}`. The answer has the command's `id` and one of these:

    "value": a message, {"object": <number>}, or null for nothing and for the end of a watch
    "refused": {"status": <number or name>, "message", "reason", "metadata", "retryAfterMs"}
    "thrown": the text of any other error

A listener is `{"listener": <id>}`, and each call of it is sent as an answer with that id.
"""

import base64
import itertools
import json
import queue
import subprocess
import sys
import threading
from concurrent.futures import Future
from contextlib import contextmanager, suppress

import grpc
from google.protobuf.message import Message
from skyjo_client import SkyjoError, v1

from tests.support.processes import environment
from tests.support.waiting import WAIT_SECONDS

STATUSES = {key: status for status in grpc.StatusCode for key in (status.name, status.value[0])}


class Thrown(ValueError):
    """Anything but the client's own kind of error."""


class BaseBridge:
    """A subclass carries what is in `_commands` to the program, and gives its answers to `_receive`."""

    def __init__(self):
        self._commands = queue.SimpleQueue()
        self._answers = {}
        self._listeners = {}
        self._ids = itertools.count(1)

    def connect(self, address, credential=None, *, ca=None, timeout=None, attempt_timeout=None, **options):
        options |= {
            "credential": credential,
            "ca": ca and ca.decode(),
            "timeout_ms": timeout and min(timeout * 1000, sys.float_info.max),  # JSON has no infinity
            "attempt_timeout_ms": attempt_timeout and attempt_timeout * 1000,
        }
        return RemoteClient(self, self.invoke(0, "connect", address, options=options))

    def send(self, target, method, *values, options=None):
        command = {"id": next(self._ids), "target": target, "method": camel(method), "values": values}
        if options is not None:
            command["options"] = {camel(name): value for name, value in options.items() if value is not None}
        future = self._answers[command["id"]] = Future()
        self._commands.put(json.dumps(command, default=self._encode).encode())
        return future

    def invoke(self, target, method, *values, options=None):
        """Returns a message, None, or the number of an object that stays on the other side."""
        match self.send(target, method, *values, options=options).result(4 * WAIT_SECONDS):
            case {"refused": refusal}:
                raise error_of(refusal)
            case {"thrown": text}:
                raise Thrown(text)
            case {"value": {"type": name, "bytes": content}}:
                return getattr(v1, name.removeprefix("skyjo.v1.")).FromString(base64.b64decode(content))
            case {"value": {"object": number}}:
                return number

    def _encode(self, value):
        if isinstance(value, Message):
            return {"type": value.DESCRIPTOR.full_name, "bytes": base64.b64encode(value.SerializeToString()).decode()}
        self._listeners[number := next(self._ids)] = value
        return {"listener": number}

    def _receive(self, text):
        answer = json.loads(text)
        if listener := self._listeners.get(answer["id"]):
            listener(*([error_of(answer["refused"])] if "refused" in answer else []))
        else:
            self._answers.pop(answer["id"]).set_result(answer)


class PipeBridge(BaseBridge):
    """For a program that reads its commands from its standard input and prints its answers, one on each line."""

    @contextmanager
    def running(self, *command):
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
        with subprocess.Popen(command, env=environment(), **pipes) as process:
            threads = [threading.Thread(target=carry, args=[process]) for carry in (self._write, self._read)]
            for thread in threads:
                thread.start()
            try:
                yield self
            finally:
                process.kill()
                self._commands.put(None)
                for thread in threads:
                    thread.join()

    def _write(self, process):
        for command in iter(self._commands.get, None):
            try:
                process.stdin.write(command + b"\n")
                process.stdin.flush()
            except BrokenPipeError:
                self._fail_all()
        with suppress(BrokenPipeError):
            process.stdin.close()

    def _read(self, process):
        for line in process.stdout:
            self._receive(line)
        self._fail_all()

    def _fail_all(self):
        """Otherwise each test that is left would wait minutes for a program that has crashed."""
        with suppress(KeyError):
            while True:
                self._answers.popitem()[1].set_exception(EOFError("The bridge's program has ended."))


def error_of(refusal):
    retry_after = refusal["retryAfterMs"] / 1000 if refusal.get("retryAfterMs") else None
    status = STATUSES[refusal["status"]]
    return SkyjoError(status, refusal["message"], refusal["reason"], refusal["metadata"], retry_after)


def camel(name):
    first, *others = name.split("_")
    return first + "".join(map(str.title, others))


class Remote:
    def __init__(self, bridge, number):
        self._bridge = bridge
        self._number = number

    def call(self, method, *values, options=None):
        """Passes the values on unchanged."""
        result = self._bridge.invoke(self._number, method, *values, options=options)
        return RemoteWatch(self._bridge, result) if method.startswith(("watch", "turns")) else result


class RemoteClient(Remote):
    def seat(self, game_id, player_id=None):
        return RemoteSeat(self._bridge, self.call("seat", game_id, player_id))

    def close(self):
        self.call("close")

    def __getattr__(self, name):
        request = getattr(v1, f"{name.title().replace('_', '')}Request")
        return lambda **fields: self.call(name, request(**fields), options={})


class RemoteSeat(Remote):
    def suggest(self, **options):
        """A seat in Go or Java returns only the move."""
        advice = self.call("suggest", options=options)
        return v1.SuggestMoveResponse(move=advice) if isinstance(advice, v1.Move) else advice

    def __getattr__(self, name):
        return lambda *values, **options: self.call(name, *values, options=options)


class RemoteWatch(Remote):
    def cancel(self):
        self.call("cancel")

    def __iter__(self):
        while (item := self.call("next")) is not None:
            try:
                yield item
            except GeneratorExit:
                self._bridge.send(self._number, "return")  # The garbage collector may be calling, and must not wait.
                raise
