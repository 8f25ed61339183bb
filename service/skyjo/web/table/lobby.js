/** @import {Screen} from "./main.js" */
/** @import {Setup} from "./setup.js" */
import { titleCards } from "./card.js";
import { button, fill, h } from "./dom.js";
import { tool } from "./header.js";
import { openHelp } from "./help.js";
import { startGame } from "./hosting.js";
import { icon } from "./icons.js";
import { setupForm } from "./setup-form.js";
import { defaultSetup, tableOf } from "./setup.js";
import { words } from "./words.js";

// It outlives the lobby, so the next game starts from the same choices.
const setup = defaultSetup();

/** @param {Screen} screen */
export function openLobby({ main, tools, report, signal }) {
  /** @param {Setup} chosen */
  async function deal(chosen) {
    if (main.ariaBusy) return;
    main.ariaBusy = "true";
    await startGame(tableOf(chosen), signal).catch(report);
    main.ariaBusy = null;
  }

  function playNow() {
    const quick = defaultSetup();
    quick.seats[0].name = setup.seats.find((seat) => !seat.bot)?.name ?? "";
    deal(quick);
  }

  const welcome = h(
    "div",
    { class: "welcome" },
    h("h1", { class: "fan" }, h("span", { class: "unseen" }, "Skyjo"), ...titleCards()),
    h("p", {}, words.tagline),
    button({ class: "button primary large" }, playNow, icon("play"), words.playNow),
  );
  const credit = h("p", { class: "credit" }, `${words.credit} `, h("a", { href: "./docs" }, words.apiDocs));
  fill(
    tools,
    tool("help", words.help, () => openHelp()),
  );
  fill(
    main,
    h(
      "div",
      { class: "lobby" },
      welcome,
      setupForm(setup, () => deal(setup)),
      credit,
    ),
  );
}
