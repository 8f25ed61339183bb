"""The player that players.py describes, on the TypeScript client in Chromium. First comes the URL of its page."""

import asyncio
import os
import sys

from playwright.async_api import async_playwright

from tests.clients.javascript import bundle
from tests.web.browser import launch_options

PLAYER = """
import { connect } from "./src/browser.js";

globalThis.play = (url, gameId, options) => {
  const client = connect(url, {
    ...options,
    timeoutMs: Infinity,
    onReconnecting: (error) => say(`reconnecting ${error.status}`),
    onReconnected: () => say("reconnected"),
  });
  async function watchGame() {
    for await (const { events } of client.watchGame({ gameId, afterVersion: 0 })) {
      for (const event of events) say(`event ${event.version}`);
    }
  }
  async function watchResults() {
    for await (const { game } of client.watchResults()) say(`result ${game.gameId}`);
  }
  globalThis.move = async (gameId) => {
    const { game } = await client.seat(gameId, "ana").move({ kind: { case: "reveal", value: 0 } });
    say(`moved ${game.version}`);
  };
  return Promise.all([watchGame(), watchResults()]);
};
"""


async def make_moves(page):
    lines = asyncio.StreamReader()
    await asyncio.get_running_loop().connect_read_pipe(lambda: asyncio.StreamReaderProtocol(lines), sys.stdin)
    async for line in lines:
        await page.evaluate("gameId => move(gameId)", line.decode().strip())
    sys.exit()


async def play(page_url, url, game_id, *flags):
    async with async_playwright() as playwright:
        page = await (await playwright.chromium.launch(**launch_options())).new_page()
        await page.expose_function("say", lambda line: print(line, flush=True))
        await page.goto(page_url)
        await page.add_script_tag(content=bundle(PLAYER, "browser").decode())
        options = {"credential": os.environ["SKYJO_API_KEY"], "session": flags == ("--session",)}
        await asyncio.gather(page.evaluate("given => play(...given)", [url, game_id, options]), make_moves(page))


asyncio.run(play(*sys.argv[1:]))
