"""Photographs the lobby, play, the count and the end, with 2 and 8 seats, on a phone and a desktop."""

import sys
from pathlib import Path

from tests.support.processes import Replica
from tests.web.browser import chromium
from tests.web.host import Game, bot, person

SCREENS = {"desktop": (1440, 810, 1), "phone": (390, 700, 2)}
BOTS = "Nimbus", "Aurora", "Mistral", "Vega", "Cirrus", "Luna", "Zephyr"


def photograph(pages, folder, name, ready):
    for screen, page in pages.items():
        page.locator(ready).first.wait_for()
        page.screenshot(path=folder / f"{screen}-{name}.png", animations="disabled")


def is_midgame(view):
    face_up = sum("value" in slot for slot in view["players"][0]["grid"])
    return view["phase"] == "PHASE_HOLDING" and face_up >= 6


def photograph_game(server, pages, folder, seats):
    rules = {"maxRounds": 3, "hints": True, "turnTimeout": "60s"}
    game = Game(server, [person("Ada"), *map(bot, BOTS[: seats - 1])], rules=rules, seed="balloon")
    for page in pages.values():
        page.goto(game.link("ada"))
    game.play_until("ada", is_midgame)
    photograph(pages, folder, f"{seats}-play", ".near [aria-disabled=false]")
    game.play_until("ada", lambda view: view["round"] == 2)
    photograph(pages, folder, f"{seats}-count", "dialog.count")
    game.play_until("ada", lambda view: "outcome" in view)
    for page in pages.values():
        page.get_by_role("button", name="See the result").click()
    photograph(pages, folder, f"{seats}-end", "dialog.ending")


def main(folder):
    folder.mkdir(parents=True, exist_ok=True)
    with Replica() as server, chromium() as browser:
        pages = {
            screen: browser.new_page(
                viewport={"width": width, "height": height}, device_scale_factor=scale, reduced_motion="reduce"
            )
            for screen, (width, height, scale) in SCREENS.items()
        }
        for page in pages.values():
            page.goto(server.http)
        photograph(pages, folder, "lobby", ".lobby")
        for seats in 2, 8:
            photograph_game(server, pages, folder, seats)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
