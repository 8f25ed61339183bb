"""The system's Firefox, driven over WebDriver BiDi. Playwright drives only a patched build of its own."""

import itertools
import json
from contextlib import asynccontextmanager

import aiohttp

from tests.support.processes import Process, environment, free_port
from tests.support.waiting import eventually
from tests.web.browser import find

# The middle of an element, once a click there would reach it.
_AIM = """(selector) => {
  const element = document.querySelector(selector);
  element?.scrollIntoView({ block: "nearest" });
  const { x = 0, y = 0, width = 0, height = 0 } = element?.getBoundingClientRect() ?? {};
  const point = { x: Math.round(x + width / 2), y: Math.round(y + height / 2) };
  return element?.contains(document.elementFromPoint(point.x, point.y)) ? point : null;
}"""


class _Firefox(Process):
    def __init__(self):
        self.port = free_port()
        super().__init__([find("Firefox"), "--headless", "--profile", ".", "--remote-debugging-port", self.port])
        self.env = environment(HOME=self.folder)
        (self.folder / "user.js").write_text('user_pref("ui.prefersReducedMotion", 1);')

    def is_ready(self):
        return "WebDriver BiDi listening" in self.output


class Tab:
    def __init__(self, socket):
        self._socket = socket
        self._ids = itertools.count()
        self.errors = []

    async def open(self, url, width, height):
        await self.send("session.new", capabilities={})
        await self.send("session.subscribe", events=["log.entryAdded"])
        self._context = (await self.send("browsingContext.create", type="tab"))["context"]
        await self.send(
            "browsingContext.setViewport", context=self._context, viewport={"width": width, "height": height}
        )
        await self.send("browsingContext.navigate", context=self._context, url=url, wait="complete")

    async def send(self, method, **params):
        await self._socket.send_json({"id": next(self._ids), "method": method, "params": params})
        while (message := await self._socket.receive_json())["type"] == "event":
            if message["params"]["level"] == "error":
                self.errors.append(message["params"]["text"])
        assert message["type"] == "success", message
        return message["result"]

    async def evaluate(self, function, argument=None):
        expression = f"JSON.stringify(({function})({json.dumps(argument)}) ?? null)"
        target = {"context": self._context}
        answer = await self.send("script.evaluate", expression=expression, target=target, awaitPromise=False)
        assert answer["type"] == "success", answer
        return json.loads(answer["result"]["value"])

    async def click(self, selector):
        point = await eventually(lambda: self.evaluate(_AIM, selector))
        steps = [
            {"type": "pointerMove", **point},
            *({"type": kind, "button": 0} for kind in ("pointerDown", "pointerUp")),
        ]
        mouse = {"type": "pointer", "id": "mouse", "actions": steps}
        await self.send("input.performActions", context=self._context, actions=[mouse])


@asynccontextmanager
async def firefox_tab(url, width, height):
    with _Firefox() as firefox:
        async with aiohttp.ClientSession() as http, http.ws_connect(f"ws://127.0.0.1:{firefox.port}/session") as socket:
            tab = Tab(socket)
            await tab.open(url, width, height)
            try:
                yield tab
            finally:
                # Killing it would leave its child processes writing to the profile.
                firefox.terminate()
