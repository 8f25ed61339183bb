// The lobby screen, where a visitor starts a game or goes back to one.
/** @import {Rules, Seat} from "../common/api/types.js" */
/** @import {Screen} from "../common/widgets/screen.js" */
/** @import {Setup} from "./setup.js" */
import { randomId } from "../common/api/calls.js";
import { linkTo } from "../common/api/links.js";
import { saveGame } from "../common/api/saved-games.js";
import { childOf } from "../common/browser/abort.js";
import { button, fill, h } from "../common/browser/dom.js";
import { inEachLanguage, words } from "../common/languages/words.js";
import { openHelp } from "../common/rules/help.js";
import { titleCards } from "../common/widgets/card.js";
import { tool } from "../common/widgets/header.js";
import { callAsHost } from "../common/widgets/hosting.js";
import { icon } from "../common/widgets/icons.js";
import { report } from "../common/widgets/notices.js";
import { gameList } from "./game-list.js";
import { setupForm } from "./setup-form.js";
import { defaultSetup, requestOf, rulesOf } from "./setup.js";

// It outlives the lobby, so the next game starts from the same choices.
const setup = defaultSetup();

/**
 * Shows the lobby.
 * @param {Screen} screen
 */
export function openLobby({ main, tools, signal }) {
  /**
   * The game that was asked for, and is not dealt yet.
   * @type {{json: string, request: AbortController} | undefined}
   */
  let pending;

  /**
   * Starts a game. Asking again for the same one does nothing, and a different one replaces a request that is still
   * unanswered.
   * @param {Setup} chosen
   */
  async function deal(chosen) {
    const fields = requestOf(chosen);
    const json = JSON.stringify(fields);
    if (pending?.json === json) return;
    pending?.request.abort();
    const own = (pending = { json, request: childOf(signal) });
    main.setAttribute("aria-busy", "true");
    await startGame(fields, own.request.signal).catch(report);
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

/**
 * Creates a game and goes to it, in the first person's seat or else as a spectator.
 * @param {{players: Seat[], rules: Partial<Rules>}} fields
 * @param {AbortSignal} signal
 */
async function startGame(fields, signal) {
  // With an id of our own, a repeated request finds the game that the first one made.
  const gameId = randomId();
  const created = await callAsHost("CreateGame", { gameId, ...fields }, { signal });
  const people = fields.players.filter((seat) => !seat.bot);
  const invitations = [
    ...people.map(({ playerId }) => ({ playerId, token: created.seatTokens[playerId] })),
    { playerId: "", token: created.spectatorToken },
  ];
  const access = { gameId, token: invitations[0].token };
  saveGame(access, { invitations, isNew: people.length > 1 });
  location.assign(linkTo(access));
}
