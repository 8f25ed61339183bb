// Shows the screen that the address names: the lobby, or a game.
import { childOf } from "./abort.js";
import { pauseTaps } from "./clicks.js";
import { fill, h } from "./dom.js";
import { openGame, showErrorScreen } from "./game-screen.js";
import { pageHeader } from "./header.js";
import { currentLink } from "./links.js";
import { openLobby } from "./lobby.js";
import { clearNotice, notices } from "./notices.js";
import { requestPanel } from "./panel.js";
import { inEachLanguage, switchLanguage, words } from "./words.js";

/**
 * What a screen may fill in. `signal` ends all that it started. It outlasts a change of language.
 * @typedef {{main: HTMLElement, caption: HTMLElement, tools: HTMLElement, signal: AbortSignal}} Screen
 */

let current = new AbortController();

function showScreen() {
  current.abort();
  current = new AbortController();
  const { signal } = current;
  const screen = {
    main: h("main"),
    caption: h("span", { class: "caption" }),
    tools: h("div", { class: "tools" }),
    signal,
  };
  let frame = childOf(signal);
  document.title = "Skyjo";
  clearNotice();
  inEachLanguage(signal, () => {
    frame.abort();
    frame = childOf(signal);
    const panel = requestPanel(frame.signal);
    document.documentElement.lang = words.code;
    fill(document.body, pageHeader(screen, panel.opener, changeLanguage), screen.main, panel.element, notices);
  });

  const link = currentLink();
  if (link === "none") openLobby(screen);
  else if (link === "broken") showErrorScreen(screen);
  else openGame(screen, link);
}

function changeLanguage() {
  pauseTaps();
  switchLanguage();
  /** @type {HTMLElement} */ (document.querySelector(".language")).focus();
}

if (!document.documentElement.classList.contains("too-old")) {
  addEventListener("hashchange", () => {
    pauseTaps();
    showScreen();
  });
  showScreen();
}
