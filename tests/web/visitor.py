"""One person at one browser, who finds things on the page as a screen reader names them."""

import json
import re
from pathlib import Path

from playwright.sync_api import expect

from tests.support.waiting import wait_until

AXE = Path(__file__).with_name("node_modules") / "axe-core/axe.min.js"

# Playwright shows a body only once it has ended, which a stream does not.
_OVERHEAR = """
const plainFetch = fetch;
window.fetch = async (...request) => {
  const response = await plainFetch(...request);
  if (!response.body) return response;
  const decoder = new TextDecoder();
  const tap = new TransformStream({
    async transform(chunk, page) {
      await overhear(decoder.decode(chunk, { stream: true }));
      page.enqueue(chunk);
    },
  });
  return new Response(response.body.pipeThrough(tap), response);
};
"""


def says(*words):
    """Names stand between invisible marks that keep their direction of writing to themselves."""
    return re.compile(r"\W+".join(map(re.escape, " ".join(words).split())))


class Visitor:
    def __init__(self, context, origin):
        self._heard = ""
        self.faults = []
        self.urls = []
        self.page = page = context.new_page()
        page.expose_function("overhear", self._hear)
        page.add_init_script(_OVERHEAR)
        page.on("pageerror", lambda error: self.faults.append(str(error)))
        page.on("console", lambda line: line.type == "error" and self.faults.append(line.text))
        page.on("dialog", lambda dialog: self.faults.append(f"an {dialog.type} was opened"))
        page.on("request", lambda request: self._note(request.url, origin))
        self.prompt = page.get_by_role("status")
        self.journal = page.get_by_role("log")
        self.dialog = page.get_by_role("dialog")
        self.notice = page.get_by_role("alert")
        self.cards = page.locator(".near button.slot")
        self.open_cards = page.locator(".near [aria-disabled=false]")
        self.draw_pile, self.hand, self.discard_pile = map(page.locator, (".stack", ".hand", ".heap"))

    def _hear(self, text):
        self._heard += text

    def _note(self, url, origin):
        self.urls.append(url)
        if not url.removeprefix("blob:").startswith(origin):
            self.faults.append(f"another host was asked: {url}")

    @property
    def heard(self):
        """Every byte that the API has sent to the page."""
        self.page.evaluate("0")  # Playwright passes on the page's calls only during one of ours
        return self._heard

    def numbers_heard(self):
        numbers = set()
        for line in self.heard.replace("id: ", "\n").replace("data: ", "\n").replace("}{", "}\n{").splitlines():
            if line.startswith("{"):
                json.loads(line, parse_int=lambda digits: numbers.add(int(digits)))
        return numbers

    def excuse(self, *causes):
        """The browser itself logs each request that fails, whatever the page makes of it."""
        self.faults[:] = [
            fault
            for fault in self.faults
            if not (fault.startswith("Failed to load resource") and any(cause in fault for cause in causes))
        ]

    def button(self, name):
        return self.page.get_by_role("button", name=name, exact=True)

    def seat(self, name):
        return self.page.get_by_role("group", name=name, exact=True)

    def invitation(self, name):
        """The link that the open Invite dialog hands out."""
        return self.dialog.get_by_role("textbox", name=says(name))

    def enter_key(self, key):
        self.dialog.get_by_label("API key", exact=True).fill(key)
        self.page.keyboard.press("Enter")

    def hold(self, pattern):
        """Keeps requests from leaving. Returns a list of their routes, to be continued."""
        routes = []
        self.page.route(pattern, lambda route: routes.append(route))
        return routes

    def wait_for(self, condition):
        """Playwright passes on the page's events only during one of our calls."""
        return wait_until(lambda: self.page.evaluate("true") and condition())

    def click(self, slot):
        expect(slot).to_have_attribute("aria-disabled", "false")
        slot.click()

    def make(self, move):
        """Clicks what makes a move of the API."""
        ((kind, position),) = move.items()
        if kind == "draw":
            return self.click(self.draw_pile)
        if kind in ("takeDiscard", "discardDrawn"):
            self.click(self.discard_pile)
        return self.click(self.cards.nth(position))

    def faces(self, name):
        """The twelve cards of a seat: a number, "back" or "none"."""
        faces = self.seat(name).locator(".card").evaluate_all("cards => cards.map(card => card.dataset.face)")
        return [face if face.isalpha() else int(face) for face in faces]

    def resize(self, width, height):
        """Returns once the page has been drawn at that size."""
        self.page.set_viewport_size({"width": width, "height": height})
        self.page.evaluate("new Promise((drawn) => requestAnimationFrame(() => requestAnimationFrame(drawn)))")

    def check_accessibility(self):
        self.page.evaluate(AXE.read_text())
        report = self.page.evaluate("axe.run({preload: false})")
        assert report["passes"]
        grave = [rule for rule in report["violations"] if rule["impact"] in ("serious", "critical")]
        assert not grave, [
            (rule["id"], node["html"], node["failureSummary"]) for rule in grave for node in rule["nodes"]
        ]
