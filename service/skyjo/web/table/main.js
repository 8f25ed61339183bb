// Shows the screen that the address names: the lobby, or a game.
import { fill, h } from "./dom.js";
import { openGame, showErrorScreen } from "./game.js";
import { pageHeader } from "./header.js";
import { currentLink } from "./links.js";
import { openLobby } from "./lobby.js";
import { notices } from "./notices.js";
import { requestPanel } from "./panel.js";
import { switchLanguage, words } from "./words.js";

/**
 * What a screen may fill in. `signal` ends all that it started.
 * @typedef {{main: HTMLElement, caption: HTMLElement, tools: HTMLElement, report: (error: unknown) => void,
 *   signal: AbortSignal}} Screen
 */

let current = new AbortController();

function showScreen() {
  current.abort();
  current = new AbortController();
  const { signal } = current;
  const main = h("main");
  const panel = requestPanel(signal);
  const { element: messages, report } = notices(signal);
  const { element: header, caption, tools } = pageHeader(panel.opener, changeLanguage);
  document.documentElement.lang = words.code;
  document.title = "Skyjo";
  fill(document.body, header, main, panel.element, messages);

  const screen = { main, caption, tools, report, signal };
  const link = currentLink();
  if (link === "none") openLobby(screen);
  else if (link === "broken") showErrorScreen(screen, words.badLink, words.badLinkHelp);
  else openGame(screen, link);
}

function changeLanguage() {
  switchLanguage();
  showScreen();
  /** @type {HTMLElement} */ (document.querySelector(".language")).focus();
}

addEventListener("hashchange", showScreen);
showScreen();
