// The table's entry point. It frames the page, and shows the screen that the address names: the lobby, or a game.
import { currentLink } from "./common/api/links.js";
import { childOf } from "./common/browser/abort.js";
import { fill, h } from "./common/browser/dom.js";
import { inEachLanguage, switchLanguage, words } from "./common/languages/words.js";
import { pauseTaps } from "./common/widgets/clicks.js";
import { pageHeader } from "./common/widgets/header.js";
import { clearNotice, notices } from "./common/widgets/notices.js";
import { openGame, showErrorScreen } from "./game/game-screen.js";
import { openLobby } from "./lobby/lobby.js";
import { requestPanel } from "./panel/panel.js";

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
