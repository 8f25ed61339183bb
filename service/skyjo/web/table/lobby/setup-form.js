// The lobby's form, which chooses the seats and the rules of a new game.
/** @import {Setup} from "./setup.js" */
import { bound, field, h, select } from "../common/browser/dom.js";
import { words } from "../common/languages/words.js";
import { seatList } from "./seat-list.js";

const BREAKS = { "15s": "15 s", "30s": "30 s", "60s": "1 min", "120s": "2 min" };
const CLOCKS = { ...BREAKS, "600s": "10 min", "86400s": "24 h" };

/**
 * Makes the form, which edits `setup` in place.
 * @param {Setup} setup
 * @param {() => void} onDeal
 */
export function setupForm(setup, onDeal) {
  const { rules } = setup;
  const hints = h("input", { type: "checkbox", checked: setup.hints });
  hints.addEventListener("change", () => (setup.hints = hints.checked));
  /** @type {(name: keyof Setup["rules"], min: number, max: number) => HTMLElement} */
  const number = (name, min, max) =>
    field(words[name], bound(h("input", { type: "number", name, min, max, required: true }), rules, name));
  /** @type {(name: keyof Setup["rules"], options: Record<string, string>) => HTMLElement} */
  const choice = (name, options) => field(words[name], bound(select(options), rules, name));
  /** @type {(...fields: HTMLElement[]) => HTMLElement} */
  const pairs = (...fields) => h("div", { class: "fields" }, ...fields);

  const more = h(
    "details",
    {},
    h("summary", {}, words.moreRules),
    pairs(
      choice("openingTimeout", { "": words.asForATurn, ...CLOCKS }),
      choice("roundBreak", BREAKS),
      number("maxTimeouts", 0, 100),
      number("maxRounds", 0, 100),
    ),
    choice("botDelay", words.paces),
    choice("starter", words.starters),
    choice("doubling", words.doublings),
    choice("lastTurns", words.lastTurnsOptions),
    h("h3", {}, words.houseRules),
    pairs(number("rows", 1, 3), number("columns", 1, 4)),
    number("openingCards", 1, 11),
    choice("clearing", words.clearings),
    pairs(number("closerMultiplier", 1, 10), number("closerPoints", 0, 100)),
  );
  // A browser cannot point at a wrong field that is folded away.
  more.addEventListener("invalid", () => (more.open = true), { capture: true });
  const form = h(
    "form",
    { class: "setup", "aria-label": words.setUp },
    h("h2", {}, words.setUp),
    h("p", {}, words.setUpHelp),
    ...seatList(setup.seats),
    pairs(number("targetScore", 1, 1000), choice("turnTimeout", { "": words.noClock, ...CLOCKS })),
    h("label", { class: "check" }, hints, words.hints),
    more,
    h("button", { class: "button" }, words.deal),
  );

  function checkOpening() {
    const input = /** @type {HTMLInputElement} */ (form.elements.namedItem("openingCards"));
    input.setCustomValidity(rules.openingCards < rules.rows * rules.columns ? "" : words.gridTooSmall);
  }

  checkOpening();
  form.addEventListener("input", checkOpening);
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    onDeal();
  });
  return form;
}
