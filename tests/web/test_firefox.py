"""One round in Firefox, by clicks."""

from tests.support.waiting import eventually, wait_until
from tests.web.firefox import firefox_tab
from tests.web.host import Game, bot, person
from tests.web.legibility import CLIPPED, MISPLACED

TEXTS = "(selector) => [...document.querySelectorAll(selector)].map((element) => element.textContent)"


async def make(tab, move):
    ((kind, position),) = move.items()
    if kind == "draw":
        return await tab.click(".stack[aria-disabled=false]")
    if kind in ("takeDiscard", "discardDrawn"):
        await tab.click(".heap[aria-disabled=false]")
    return await tab.click(f".near .slot[aria-disabled=false]:nth-child({position + 1})")


async def test_a_round_is_played_to_its_result_on_a_phone_on_its_side(server):
    game = Game(server, [person("Ana"), bot("Max"), bot("Zoe")], rules={"maxRounds": 1, "hints": True}, seed="fox")
    async with firefox_tab(game.link("ana"), 667, 375) as tab:
        while "outcome" not in (view := wait_until(lambda: game.view_to_act_on("ana"))):
            await make(tab, game.get(":suggestMove", playerId="ana", level="BOT_LEVEL_EASY")["move"])
            wait_until(lambda before=view: game.has_moved_since(before))
            assert not await tab.evaluate(CLIPPED) + await tab.evaluate(MISPLACED)
        await tab.click("dialog.count .primary")
        totals = await eventually(lambda: tab.evaluate(TEXTS, ".standings strong"))
        assert totals == [str(standing["totalScore"]) for standing in view["outcome"]["standings"]]
        assert not tab.errors
