// The clock and the buttons beside the prompt. A phone has room for one button, so only the most useful is shown.
/** @import {Player} from "../../common/api/types.js" */
/** @import {Game} from "../state/game.js" */
/** @import {Countdown} from "./clock.js" */
/** @import {Turn} from "./turn.js" */
import { button, h, set } from "../../common/browser/dom.js";
import { words } from "../../common/languages/words.js";
import { pauseTaps } from "../../common/widgets/clicks.js";
import { icon } from "../../common/widgets/icons.js";
import { openPlayers } from "../dialogs/players.js";

/**
 * Makes the clock's dial and the buttons. Their `render` picks the button to show.
 * @param {Game} game
 * @param {Turn} turn
 * @param {Countdown} clock
 * @param {() => void} showEnding
 */
export function controlsView(game, turn, clock, showEnding) {
  /** @type {(label: string, action: () => unknown) => HTMLElement} */
  const primary = (label, action) => button({ class: "button small primary" }, action, label);
  const buttons = {
    result: primary(words.result, showEnding),
    resume: primary(words.resume, () => game.setPaused(false)),
    back: primary(words.comeBack, () => game.setAway(false)),
    manage: button({ class: "button small" }, () => openPlayers(game), words.manage),
    hint: button({ class: "button small compact" }, () => turn.askForHint(), icon("hint"), h("span", {}, words.hint)),
  };
  /** @type {HTMLElement | undefined} */
  let shown;

  /**
   * @param {Player | undefined} viewer
   * @param {string[]} missingIds
   */
  function mostUseful(viewer, missingIds) {
    const { outcome, paused, rules } = game.view;
    if (outcome) return buttons.result;
    if (paused && game.isHost) return buttons.resume;
    if (viewer?.away) return buttons.back;
    if (game.isHost && missingIds.length && !turn.canMove) return buttons.manage;
    return rules.hints && viewer && !viewer.forfeited ? buttons.hint : undefined;
  }

  /** @type {(viewer: Player | undefined, missingIds: string[]) => void} */
  function render(viewer, missingIds) {
    const wanted = mostUseful(viewer, missingIds);
    if (shown?.matches(":hover") && wanted !== shown) pauseTaps();
    shown = wanted;
    for (const each of Object.values(buttons)) each.hidden = each !== wanted;
    set(buttons.hint, { "aria-disabled": !turn.canMove });
  }

  return { elements: [clock.dial(), clock.warning, ...Object.values(buttons)], render };
}
