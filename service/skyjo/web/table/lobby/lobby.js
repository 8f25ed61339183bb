/** @import {Screen} from "../main.js" */
/** @import {Setup} from "./setup.js" */
import { childOf } from "../common/browser/abort.js";
import { titleCards } from "../common/widgets/card.js";
import { button, fill, h } from "../common/browser/dom.js";
import { gameList } from "./game-list.js";
import { tool } from "../common/widgets/header.js";
import { openHelp } from "../common/rules/help.js";
import { startGame } from "../common/widgets/hosting.js";
import { icon } from "../common/widgets/icons.js";
import { report } from "../common/widgets/notices.js";
import { setupForm } from "./setup-form.js";
import { defaultSetup, rulesOf, tableOf } from "./setup.js";
import { inEachLanguage, words } from "../common/languages/words.js";

// It outlives the lobby, so the next game starts from the same choices.
const setup = defaultSetup();

/** @param {Screen} screen */
export function openLobby({ main, tools, signal }) {
  /** The table that was asked for, and is not dealt yet. @type {{json: string, request: AbortController} | undefined} */
  let pending;

  /** A different table takes the place of one that is still awaited. @param {Setup} chosen */
  async function deal(chosen) {
    const table = tableOf(chosen);
    const json = JSON.stringify(table);
    if (pending?.json === json) return;
    pending?.request.abort();
    const own = (pending = { json, request: childOf(signal) });
    main.setAttribute("aria-busy", "true");
    await startGame(table, own.request.signal).catch(report);
    if (pending !== own) return;
    pending = undefined;
    main.removeAttribute("aria-busy");
  }

  function playNow() {
    const quick = defaultSetup();
    quick.seats[0].name = setup.seats.find((seat) => !seat.bot)?.name ?? "";
    deal(quick);
  }

  inEachLanguage(signal, () => {
    const welcome = h(
      "div",
      { class: "welcome" },
      h("h1", { class: "fan" }, h("span", { class: "unseen" }, "Skyjo"), ...titleCards()),
      h("p", {}, words.tagline),
      button({ class: "button primary large" }, playNow, icon("play"), words.playNow),
      gameList(signal),
    );
    const form = setupForm(setup, () => deal(setup));
    const credit = h("p", { class: "credit" }, `${words.credit} `, h("a", { href: "./docs" }, words.apiDocs));
    const help = tool("help", words.help, () => openHelp(rulesOf(defaultSetup())));
    fill(tools, help);
    fill(main, h("div", { class: "lobby" }, welcome, form, credit));
  });
}
